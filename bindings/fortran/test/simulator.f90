! Control of the simulated device. The rest works within `run_simulated`.
module simulator
    use support
    implicit none
    private
    public :: run_simulated, hold, release, late_copy, counter

    interface
        type(c_ptr) function dlopen(name, flags) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: flags
        end function

        type(c_funptr) function dlsym(library, name) bind(c)
            import
            type(c_ptr), value :: library
            character(kind=c_char), intent(in) :: name(*)
        end function
    end interface

    abstract interface
        integer(c_int) function delay_function(stream, milliseconds) bind(c)
            import
            type(c_ptr), value :: stream
            integer(c_int), value :: milliseconds
        end function

        integer(c_int) function copy_function(stream, to, from, bytes) bind(c)
            import
            type(c_ptr), value :: stream, to, from
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function hold_function(stream) bind(c)
            import
            type(c_ptr), value :: stream
        end function

        integer(c_int64_t) function counter_function(name) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
    end interface

    procedure(counter_function), pointer :: read_counter
    procedure(delay_function), pointer :: delay
    procedure(copy_function), pointer :: queue_copy
    procedure(hold_function), pointer :: hold, release

contains

    !> Runs `body` in the memory of the simulated device, or skips it.
    subroutine run_simulated(name, body)
        character(len=*), intent(in) :: name
        procedure(test) :: body
        memory = GW_MEMORY_DEVICE
        if (simulated()) then
            call run(name, body)
        else
            call run(name, body, skip="needs the simulated device")
        end if
        memory = GW_MEMORY_HOST
    end subroutine

    logical function simulated()
        integer(c_int), parameter :: LAZY_IF_LOADED = 5
        type(c_ptr) :: hip
        integer :: major
        simulated = .false.
        do major = 5, 7
            hip = dlopen("libamdhip64.so."//achar(iachar("0") + major)//c_null_char, LAZY_IF_LOADED)
            if (.not. c_associated(hip)) cycle
            simulated = c_associated(dlsym(hip, "hipsim_version"//c_null_char))
            if (simulated) exit
        end do
        if (.not. simulated) return
        call c_f_procpointer(dlsym(hip, "hipsim_stream_delay"//c_null_char), delay)
        call c_f_procpointer(dlsym(hip, "hipsim_stream_copy"//c_null_char), queue_copy)
        call c_f_procpointer(dlsym(hip, "hipsim_stream_hold"//c_null_char), hold)
        call c_f_procpointer(dlsym(hip, "hipsim_stream_release"//c_null_char), release)
        call c_f_procpointer(dlsym(hip, "hipsim_counter"//c_null_char), read_counter)
    end function

    !> Stands in for a slow kernel that copies `from` into `to`.
    subroutine late_copy(stream, to, from, milliseconds)
        type(c_ptr), intent(in) :: stream
        integer, target :: to(2), from(2)
        integer, intent(in) :: milliseconds
        call check(delay(stream, milliseconds) == 0)
        call check(queue_copy(stream, c_loc(to), c_loc(from), 8_c_size_t) == 0)
    end subroutine

    integer(int64) function counter(name)
        character(len=*), intent(in) :: name
        counter = read_counter(name//c_null_char)
        call check(counter >= 0)
    end function
end module
