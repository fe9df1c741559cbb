cmake_minimum_required(VERSION 3.13)
project(sum C Fortran)

find_package(Gangway REQUIRED COMPONENTS Fortran)

add_executable(sum_c sum.c)
target_link_libraries(sum_c Gangway::gangway)

add_executable(sum_fortran sum.f90)
target_link_libraries(sum_fortran Gangway::fortran)
