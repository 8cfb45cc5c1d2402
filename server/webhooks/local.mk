kernelgated_SOURCES += \
	server/webhooks/message.c server/webhooks/sender.c server/webhooks/private.h \
	server/webhooks/receivers.c server/webhooks/receivers.h \
	server/webhooks/webhooks.c server/webhooks/webhooks.h
