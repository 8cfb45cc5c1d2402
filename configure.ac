AC_INIT([kernelgate], [0.3.0])
AC_CONFIG_SRCDIR([validators/checkers/table.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE

AC_ARG_ENABLE([daemon], AS_HELP_STRING([--disable-daemon], [build only the kernelgate command]))
AM_CONDITIONAL([DAEMON], [test "$enable_daemon" != no])

# The command's versions are those of Debian 11 or RHEL 9, and the daemon's those of Ubuntu 22.04.
PKG_CHECK_MODULES([LIBRARY], [jansson >= 2.13 yaml-0.1 >= 0.2.2 libpcre2-8 >= 10.36 \
    libcrypto >= 1.1.1 libarchive >= 3.4.3 liblzma zlib libzstd >= 1.4.8])
PKG_CHECK_MODULES([CLI], [libcurl >= 7.74])
AM_COND_IF([DAEMON], [PKG_CHECK_MODULES([SERVER],
    [libmicrohttpd >= 0.9.75 sqlite3 >= 3.37 libseccomp libsystemd libcurl], [],
    [AC_MSG_ERROR([$SERVER_PKG_ERRORS
Only the daemon needs this. To build the command alone, give --disable-daemon.])])])
# Left to make, since tests/run may install Check after deploy/run has configured.
AC_SUBST([CHECK_LIBS], ['$(shell $(PKG_CONFIG) --libs check)'])
AC_SEARCH_LIBS([u8_check], [unistring], [], [AC_MSG_ERROR([libunistring is missing])])
AC_SEARCH_LIBS([log], [m])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make compiler warnings errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
