/* bin/kernelgate in the archive that deploy/build-archive makes. It starts the real command with
 * the archive's own loader and libraries. It is a static program because a host may have no shell.
 */
#include <err.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COULD_NOT_CHECK = 2 };

/* libcurl looks for certificates only where the system that built it keeps them. */
static const char *const host_certificates[] = {
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu and Alpine */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* RHEL and Fedora */
    "/etc/pki/tls/certs/ca-bundle.crt",                  /* their older name for it */
    "/etc/ssl/ca-bundle.pem",                            /* SUSE */
    NULL,
};

static char *below(const char *folder, const char *name)
{
    char *path;

    if (asprintf(&path, "%s/%s", folder, name) < 0)
        errx(COULD_NOT_CHECK, "out of memory");
    return path;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static const char *certificates(const char *top)
{
    for (const char *const *file = host_certificates; *file; file++) {
        if (access(*file, F_OK) == 0)
            return *file;
    }
    return below(top, "lib/ca-certificates.pem");
}

int main(int argc, char **argv)
{
    char *self = realpath((const char *)getauxval(AT_EXECFN), NULL);

    if (!self)
        err(COULD_NOT_CHECK, "finding the folder of this program");
    const char *top = dirname(dirname(self));
    /* The loader would split a path at its colons, so it is left to find the folder itself. */
    char *start[] = { below(top, "lib/ld.so"), "--library-path", "$ORIGIN",
                      below(top, "lib/command") };
    char **command = calloc(1, sizeof start + (size_t)argc * sizeof *argv);

    if (!command)
        errx(COULD_NOT_CHECK, "out of memory");
    memcpy(mempcpy(command, start, sizeof start), argv + 1, (size_t)argc * sizeof *argv);
    if (!is_set("KERNELGATE_CA_FILE"))
        setenv("KERNELGATE_CA_FILE", certificates(top), 1);
    /* An image that holds nothing else lacks even this folder. */
    if (!is_set("TMPDIR") && mkdir(P_tmpdir, 0) == 0)
        chmod(P_tmpdir, S_ISVTX | ACCESSPERMS);
    execv(command[0], command);
    err(COULD_NOT_CHECK, "this program must stay in its unpacked archive, to start %s", command[0]);
}
