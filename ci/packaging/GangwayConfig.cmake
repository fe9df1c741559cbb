# find_package(Gangway [COMPONENTS Fortran]) defines Gangway::gangway, and Gangway::fortran if the
# Fortran module was built.

get_filename_component(_gangway_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Gangway::gangway)
    add_library(Gangway::gangway SHARED IMPORTED)
    set_target_properties(Gangway::gangway PROPERTIES
        IMPORTED_LOCATION "${_gangway_prefix}/lib/libgangway.so.1"
        IMPORTED_SONAME libgangway.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${_gangway_prefix}/include")
endif()

set(Gangway_Fortran_FOUND FALSE)
if(EXISTS "${_gangway_prefix}/lib/libgangway_fortran.so")
    set(Gangway_Fortran_FOUND TRUE)
    if(NOT TARGET Gangway::fortran)
        add_library(Gangway::fortran SHARED IMPORTED)
        set_target_properties(Gangway::fortran PROPERTIES
            IMPORTED_LOCATION "${_gangway_prefix}/lib/libgangway_fortran.so"
            IMPORTED_SONAME libgangway_fortran.so
            INTERFACE_LINK_LIBRARIES Gangway::gangway)
    endif()
endif()

foreach(_gangway_component IN LISTS Gangway_FIND_COMPONENTS)
    if(Gangway_FIND_REQUIRED_${_gangway_component} AND NOT Gangway_${_gangway_component}_FOUND)
        set(Gangway_FOUND FALSE)
        if(_gangway_component STREQUAL "Fortran")
            set(Gangway_NOT_FOUND_MESSAGE "Gangway was built without a Fortran compiler")
        else()
            set(Gangway_NOT_FOUND_MESSAGE
                "Gangway has no component ${_gangway_component}; the only one is Fortran")
        endif()
    endif()
endforeach()

unset(_gangway_component)
unset(_gangway_prefix)
