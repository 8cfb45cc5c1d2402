#include "server/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "validators/base/descriptor.h"

static bool close_after(int fd, bool succeeded)
{
    int code = errno;

    close(fd);
    errno = code;
    return succeeded;
}

bool kg_files_close(int fd)
{
    return close_after(fd, fsync(fd) == 0);
}

bool kg_files_create(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    return fd >= 0 &&
           close_after(fd, kg_descriptor_write(fd, text, strlen(text)) && fsync(fd) == 0);
}

bool kg_files_sync(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    return fd >= 0 && kg_files_close(fd);
}
