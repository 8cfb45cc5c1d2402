AC_INIT([kernelgate], [0.1.0])
AC_CONFIG_SRCDIR([validators/checkers/table.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE

PKG_CHECK_MODULES([LIBRARY],
    [jansson >= 2.14 yaml-0.1 libpcre2-8 libcrypto >= 3 libarchive zlib libzstd])
PKG_CHECK_MODULES([CLI], [libcurl])
PKG_CHECK_MODULES([SERVER], [libmicrohttpd >= 0.9.75 sqlite3 >= 3.38 libseccomp libsystemd])
# Left to make, since tests/run may install Check after deploy/run has configured.
AC_SUBST([CHECK_LIBS], ['$(shell $(PKG_CONFIG) --libs check)'])
AC_SEARCH_LIBS([u8_check], [unistring], [], [AC_MSG_ERROR([libunistring is missing])])
AC_SEARCH_LIBS([log], [m])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make compiler warnings errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
