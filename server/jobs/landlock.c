#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "server/jobs/allowed.h"
#include "server/jobs/private.h"
#include "validators/base/path.h"

/* Versions 2 and 3 each added one right, which the headers of Linux 5.15 lack. Version 1 refuses
 * every hard link between folders, and the folder writer then makes a copy. */
enum { REFER = 1 << 13, TRUNCATE = 1 << 14, RIGHTS_OF_VERSION_1 = REFER - 1 };

enum {
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_FILE |
            LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
            LANDLOCK_ACCESS_FS_MAKE_SYM | REFER | TRUNCATE,
};

struct ruleset {
    int fd;
    uint64_t handled;
    struct kg_arena *arena;
};

int kg_landlock_version(void)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return version > 0 ? (int)version : 0;
}

/* What cannot be granted stays unreadable, which the checker then reports. */
static void grant(const struct ruleset *ruleset, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {
        .parent_fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC),
    };
    struct stat status;

    if (rule.parent_fd < 0)
        return;
    if (fstat(rule.parent_fd, &status) == 0 && !S_ISDIR(status.st_mode))
        access &= LANDLOCK_ACCESS_FS_READ_FILE;
    rule.allowed_access = access & ruleset->handled;
    syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static bool holds_exclusion(const struct kg_tree *place, const char *path)
{
    for (size_t i = 0; place->excluded && i < place->excluded->count; i++) {
        if (kg_path_below(path, place->excluded->items[i]))
            return true;
    }
    return false;
}

/* A rule covers all below a folder and none can take that back. So on the way down to what is
 * excluded, each neighbour gets a rule of its own. */
static void grant_reading(const struct ruleset *ruleset, const struct kg_tree *place)
{
    const char *path = kg_path_join(ruleset->arena, place->boundary, place->path);
    struct kg_entries entries;
    struct kg_error unused;

    if (kg_tree_excludes(place, path))
        return;
    if (!holds_exclusion(place, path)) {
        grant(ruleset, path, READ);
        return;
    }
    if (!kg_allowed_meets_exclusion(place, ruleset->arena))
        grant(ruleset, path, LANDLOCK_ACCESS_FS_READ_DIR);
    kg_tree_list(place, ".", ruleset->arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        struct kg_tree entry = kg_tree_at(place, ruleset->arena, entries.items[i].name);
        grant_reading(ruleset, &entry);
    }
}

enum kg_result kg_landlock_restrict(const struct kg_grants *grants, struct kg_arena *arena,
                                    struct kg_error *err)
{
    int version = kg_landlock_version();
    struct landlock_ruleset_attr attributes = {
        .handled_access_fs =
            RIGHTS_OF_VERSION_1 | (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0),
    };
    struct ruleset ruleset = { (int)syscall(SYS_landlock_create_ruleset, &attributes,
                                            sizeof attributes, 0),
                               attributes.handled_access_fs, arena };

    if (ruleset.fd < 0)
        return kg_error_set(err, "Landlock: %m");
    grant(&ruleset, grants->writable, READ | WRITE);
    for (size_t i = 0; i < grants->readable.count; i++) {
        struct kg_tree top = grants->readable.items[i];
        top.path = ".";
        grant_reading(&ruleset, &top);
    }
    enum kg_result result = syscall(SYS_landlock_restrict_self, ruleset.fd, 0) == 0
                                ? KG_OK
                                : kg_error_set(err, "Landlock: %m");
    close(ruleset.fd);
    return result;
}
