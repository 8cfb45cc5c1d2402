kernelgated_SOURCES += \
	server/webhooks/courier.c server/webhooks/courier.h \
	server/webhooks/herald.c server/webhooks/herald.h \
	server/webhooks/message.c server/webhooks/message.h \
	server/webhooks/receivers.c server/webhooks/receivers.h
