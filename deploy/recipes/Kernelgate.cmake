# A build step in place of TensileLogic, which needs neither Python nor a compiler:
#
#   include(cmake/Kernelgate.cmake)
#   kernelgate_check_logic(check-logic library/logic
#       ARCHITECTURES ${GPU_TARGETS} KNOWN_BUGS known_bugs.yaml OPTIONS --extra-checks=off)
#   add_dependencies(device-libraries check-logic)
#
# With SINCE REV, such as SINCE origin/develop, it shows what has changed since that commit, and
# fails only on new errors. Without it, it needs no git checkout, and fails on any error.
#
# Relative paths start at the calling CMakeLists.txt. The step runs in every build, since a stamp
# file would not notice a logic file that was added or removed.
#
# Unless kernelgate is on the PATH, unpack its archive and give -DKERNELGATE=FOLDER/bin/kernelgate.
find_program(KERNELGATE kernelgate REQUIRED)

function(kernelgate_check_logic name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "KNOWN_BUGS;SINCE" "ARCHITECTURES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kernelgate_check_logic: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(arg_ARCHITECTURES)
    list(JOIN arg_ARCHITECTURES "$<SEMICOLON>" architectures)
    list(APPEND arg_OPTIONS "--architecture=${architectures}")
  endif()
  if(arg_KNOWN_BUGS)
    list(APPEND arg_OPTIONS "--known-bugs=${arg_KNOWN_BUGS}")
  endif()
  set(command check --quiet)
  if(arg_SINCE)
    set(command diff "--rev=${arg_SINCE}")
  endif()
  add_custom_target(${name} ALL
    COMMAND "${KERNELGATE}" ${command} tensile-logic "${folder}" --path-prefix "${folder}"
            ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking library logic"
    VERBATIM)
endfunction()
