kernelgated_SOURCES += \
	server/api/projects.c server/api/projects.h \
	server/standing.c server/standing.h \
	server/store/alert_news.c server/store/alert_news.h \
	server/store/attempts.c server/store/attempts.h \
	server/store/notices.c server/store/notices.h \
	server/store/projects.c server/store/projects.h \
	server/store/state.c server/store/state.h \
	server/store/tallies.c server/store/tallies.h \
	server/webhooks/courier.c server/webhooks/courier.h \
	server/webhooks/herald.c server/webhooks/herald.h \
	server/webhooks/message.c server/webhooks/message.h \
	server/webhooks/receivers.c server/webhooks/receivers.h
