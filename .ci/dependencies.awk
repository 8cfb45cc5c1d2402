# Prints "USER USED" for each pair of modules. A module is a C file with its header, and it uses those
# whose headers it includes. A private.h speaks for several files, so there the calls count instead.

function folder_of(path) {
    sub(/[^\/]*$/, "", path)
    return path
}

FNR == 1 {
    module = FILENAME
    sub(/\.[ch]$/, "", module)
    is_private = module ~ /\/private$/
}

/^#include ".*\.h"/ {
    used = $2
    gsub(/^"|\.h"$/, "", used)
    if (!is_private || folder_of(used) != folder_of(module))
        print module, used
}

/^ *(\/\*|\* )/ { next }

{
    # A function is declared and defined at the margin, and called further in.
    for (rest = $0; match(rest, /kg_[a-z0-9_]+\(/); rest = substr(rest, RSTART + RLENGTH)) {
        name = substr(rest, RSTART, RLENGTH)
        if (is_private)
            private[name]
        else if (/^[a-z]/ && FILENAME ~ /\.c$/)
            owner[name] = module
        else
            calls[module, name]
    }
}

END {
    for (call in calls) {
        split(call, part, SUBSEP)
        if ((part[2] in private) && (part[2] in owner))
            print part[1], owner[part[2]]
    }
}
