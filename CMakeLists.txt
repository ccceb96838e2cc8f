cmake_minimum_required(VERSION 3.18...3.31)

# Not if this is merely a subdirectory of some other component.
if(ESP_PLATFORM AND COMPONENT_DIR STREQUAL CMAKE_CURRENT_LIST_DIR)
    include(${COMPONENT_DIR}/cmake/esp-idf.cmake)
    return()
endif()

file(STRINGS src/wattle/core/base.h version_line REGEX "#define WATTLE_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(wattle VERSION ${version} LANGUAGES C
        DESCRIPTION "Post-quantum public-key encryption for the smallest computers")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
get_property(hosted GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

include(CMakeDependentOption)
cmake_dependent_option(WATTLE_SHARED "Build the shared library too" ${top_level} "hosted;NOT WIN32" OFF)
option(WATTLE_INSTALL "Add the rules for installing" ${top_level})
option(WATTLE_PORTABLE "Use the portable C in place of every back end" OFF)
set(WATTLE_SMALL "" CACHE STRING "ON trades cycles for flash and RAM. Empty leaves it to the target")
set(WATTLE_SECRET_INDEXING "" CACHE STRING "OFF keeps secrets out of addresses. Empty leaves it to the target")
option(WATTLE_USE_ARMV6M "Let secrets index RAM on a larger Cortex-M without a data cache" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    if(hosted)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    else() # -O2: on a small chip -O3 only costs flash
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
    endif()
endif()

# Every file builds for every target: a back end that does not apply compiles to nothing.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    # The C compiler assembles, so that a toolchain file need not repeat its target flags for assembly.
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS src/*.S)
    set_source_files_properties(${kernels} PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp")
    list(APPEND sources ${kernels})
    set(section_flags -ffunction-sections -fdata-sections)
endif()

# These change the workspace sizes in the headers, so callers get them too.
set(public_definitions "")
if(WATTLE_USE_ARMV6M)
    list(APPEND public_definitions WATTLE_USE_ARMV6M)
endif()
foreach(trait WATTLE_SMALL WATTLE_SECRET_INDEXING)
    if(${trait})
        list(APPEND public_definitions ${trait}=1)
    elseif(NOT "${${trait}}" STREQUAL "")
        list(APPEND public_definitions ${trait}=0)
    endif()
endforeach()

add_library(wattle_objects OBJECT ${sources})
set_target_properties(wattle_objects PROPERTIES
    C_STANDARD 99 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ${hosted})
target_compile_options(wattle_objects PRIVATE ${section_flags})
target_include_directories(wattle_objects PRIVATE src)
target_compile_definitions(wattle_objects PRIVATE
    ${public_definitions} $<$<BOOL:${WATTLE_PORTABLE}>:WATTLE_PORTABLE>)

if(SKBUILD)
    # The Python package carries its own copy, under one name on every system. The second dot in that name
    # keeps Python from taking it for an extension module.
    add_library(wattle_python MODULE $<TARGET_OBJECTS:wattle_objects>)
    set_target_properties(wattle_python PROPERTIES OUTPUT_NAME wattle SUFFIX .native.so)
    install(TARGETS wattle_python LIBRARY DESTINATION wattle)
    return()
endif()

function(wattle_library target kind exported_name)
    add_library(${target} ${kind} $<TARGET_OBJECTS:wattle_objects>)
    add_library(wattle::${exported_name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME wattle EXPORT_NAME ${exported_name})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_compile_definitions(${target} INTERFACE ${public_definitions})
    set(libraries ${libraries} ${target} PARENT_SCOPE)
endfunction()

set(libraries "")
wattle_library(wattle STATIC wattle)
if(WATTLE_SHARED)
    wattle_library(wattle_shared SHARED shared)
    # Workspace sizes are compiled into callers and may change with each minor release.
    set_target_properties(wattle_shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

if(WATTLE_INSTALL)
    include(cmake/install.cmake)
endif()
