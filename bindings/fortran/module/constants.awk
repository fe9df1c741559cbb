# Print the constants of gangway.h as Fortran parameters, so that they have one source.

function declare(type, name, value) {
    printf "%s, parameter :: %s = %s\n", type, name, value
}

BEGIN {
    print "! Generated from gangway.h."
    # A handle's top byte is its kind.
    handle_type["01"] = "gw_comm"
    handle_type["04"] = "gw_op"
}

$1 == "#define" && $3 ~ /^\(?-?[0-9]+\)?$/ { declare("integer(c_int)", $2, $3) }

$1 == "#define" && $3 ~ /^UINT64_C\(0x/ {
    digits = substr($3, length("UINT64_C(0x") + 1, 16)
    type = handle_type[substr(digits, 1, 2)]
    if (type != "")
        declare("type(" type ")", $2, type "(int(z'" digits "', c_int64_t))")
}

# An enum has the width of the typedef on the line before it.
/^enum/ { enum_kind = previous ~ /^typedef int64_t / ? "c_int64_t" : "c_int" }
{ previous = $0 }

/^(enum \{)? +GW_[A-Z0-9_]+ = / {
    rest = $0
    sub(/\/\*.*/, "", rest)
    while (match(rest, /GW_[A-Z0-9_]+ = -?[0-9]+/)) {
        split(substr(rest, RSTART, RLENGTH), part, " = ")
        rest = substr(rest, RSTART + RLENGTH)
        declare("integer(" enum_kind ")", part[1], part[2])
    }
}
