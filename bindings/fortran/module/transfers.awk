# Print each row of transfers.txt in every mode, so that Fortran and C can't disagree about a call.
# -v output= picks the Fortran interfaces (inc), their C entry points (c), or what those call (h).
# The blocking entry points are in that header too: see glue/transfer.h.

function declare(names, fortran, c,    list, i) {
    for (i = split(names, list); i > 0; i--) {
        fortran_type[list[i]] = fortran
        c_type[list[i]] = c
    }
}

# `own` stands between a row's arguments and those after its colon.
function mode(constant, pattern, own) {
    mode_constant[++modes] = constant
    mode_pattern[modes] = pattern
    mode_own[modes] = own
}

BEGIN {
    descriptor = "const Descriptor *"
    declare("send", "BUFFER, intent(in)", descriptor)
    declare("recv buffer", "BUFFER", descriptor)
    declare("sends recvs", "type(gw_view), dimension(:), intent(in)", descriptor)
    declare("comm stream count recv_count counts starts send_counts send_starts recv_counts " \
            "recv_starts", "ANY_FORM, intent(in)", descriptor)
    declare("dest source root tag send_tag recv_tag", "integer(c_int), value", "int32_t ")
    declare("op", "type(gw_op), intent(in)", "const gw_op *")
    declare("type", "integer(c_int64_t), intent(in)", "const gw_type *")
    declare("envelope", "type(gw_envelope), intent(out)", "gw_envelope *")
    declare("request", "type(gw_request), intent(out)", "gw_request *")
    declare("stat", "", "int32_t *") # stat.inc declares these two
    declare("errmsg", "", descriptor)

    mode("MODE_BLOCKING", "%s", "stat errmsg stream?")
    mode("MODE_NONBLOCKING", "i%s", "request stat errmsg stream?")
    mode("MODE_PERSISTENT", "%s_init", "request stat errmsg")
    mode("MODE_ENQUEUED", "%s_enqueue", "stream request? stat errmsg")

    origin = "Generated from transfers.txt."
    print (output == "inc" ? "! " origin : "/* " origin " */")
    if (output == "c")
        print "#include \"transfer.h\""
}

# Sets `name[1..]` and `optional[1..]`, and returns how many there are.
function parse(words,    count, i) {
    count = split(words, name)
    for (i = 1; i <= count; i++) {
        optional[i] = sub(/\?$/, "", name[i])
        if (!(name[i] in c_type)) {
            print FILENAME ":" FNR ": unknown argument " name[i] | "cat >&2"
            exit 1
        }
    }
    return count
}

function c_parameters(words,    count, i, text) {
    count = parse(words)
    for (i = 1; i <= count; i++)
        text = text ", " c_type[name[i]] name[i]
    return text
}

function or_null(word, words) {
    return (" " words " ") ~ (" " word "[? ]") ? word : "NULL"
}

function print_interface(call, words,    count, i, text) {
    count = parse(words)
    for (i = 1; i <= count; i++)
        text = text name[i] (i == count ? "" : i % 6 ? ", " : ", &\n            ")
    print "\ninterface\n    subroutine gw_" call "(" text ") &"
    print "        bind(c, name=\"gwf_" call "\")\n        include \"stat.inc\""
    for (i = 1; i <= count; i++)
        if (fortran_type[name[i]] != "")
            print "        " fortran_type[name[i]] (optional[i] ? ", optional" : "") " :: " name[i]
    print "    end subroutine\nend interface"
}

function print_entry(call, constant, words, passed,    count, i, text) {
    print "\nvoid gwf_" call "(" substr(c_parameters(words), 3) ")\n{\n    Call call;"
    print "    call_begin(&call, \"gw_" call "\", comm, " or_null("stream", words) ");"
    if (constant != "MODE_BLOCKING")
        print "    call_set_mode(&call, " constant ", " or_null("request", words) ");"
    count = parse(passed)
    for (i = 1; i <= count; i++)
        text = text ", " or_null(name[i], words)
    print "    transfer_" $1 "(&call" text ");\n    call_end(&call, stat, errmsg);\n}"
}

/^\[/ { section = substr($1, 2, length($1) - 2) }

/^[a-z]/ {
    split(substr($0, length($1) + 1), part, ":")
    leading = part[1] " "
    trailing = part[2]
    gsub(/[a-z_]+/, "&?", trailing)
    passed = leading trailing
    sub(/ comm /, " ", passed)
    if (output == "h")
        print "void transfer_" $1 "(Call *call" c_parameters(passed) ");"
    for (m = 1; m <= modes; m++) {
        call = sprintf(mode_pattern[m], $1)
        words = leading mode_own[m] trailing
        # Where there is a request, its wait gives the envelope.
        if (words ~ /request/)
            sub(/envelope\?/, "", words)
        if (output == "inc")
            print_interface(call, words)
        blocking = mode_constant[m] == "MODE_BLOCKING"
        if (output == "c" && !blocking)
            print_entry(call, mode_constant[m], words, passed)
        if (output == "h" && blocking) {
            printf "\n#ifdef DEFINE_%s\nFLAT_ENTRY", section
            print_entry(call, mode_constant[m], words, passed)
            print "#endif\n"
        }
    }
}
