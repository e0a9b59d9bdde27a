# Finds the fastest code that is safe with the compiler and the flags in use. `mirrorball audit`
# makes the same choice, in scripts/mirrorball/audit/build.py.
include(CheckCSourceCompiles)

# Whether a preprocessor condition holds.
function(mirrorball_holds result condition)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    list(TRANSFORM definitions PREPEND -D)
    list(APPEND options ${definitions})
    list(FILTER options INCLUDE REGEX "^(-m|--target=|-DMB_)")
    list(JOIN options " " options)
    set(CMAKE_REQUIRED_FLAGS "${options}")
    set(CMAKE_REQUIRED_INCLUDES "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    check_c_source_compiles(
        "#include \"limbs.h\"\n#if !(${condition})\n#error\n#endif\nint mb_holds;" MIRRORBALL_HOLDS)
    set(${result} "${MIRRORBALL_HOLDS}" PARENT_SCOPE)
    unset(MIRRORBALL_HOLDS CACHE) # the flags may have changed by the next run
endfunction()

# Sets `arch`, and `reason` to what the user should know of the choice.
function(mirrorball_choose_arch)
    macro(choose_if condition name why)
        mirrorball_holds(holds "${condition}")
        if(holds)
            set(arch "${name}" PARENT_SCOPE)
            set(reason "${why}" PARENT_SCOPE)
            return()
        endif()
    endmacro()
    get_directory_property(options COMPILE_OPTIONS)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    set(flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${options}")

    choose_if("defined(__MSP430__)" portable
        "it multiplies in software. If your chip has a multiplier, set MIRRORBALL_ARCH")
    choose_if("MB_SOFTWARE_MULTIPLY" portable
        "no multiplier is known to take a fixed time here, so it multiplies in software")
    if(NOT flags MATCHES "-ffixed-r|rwpi|single-pic-base") # the assembly uses every register
        set(cortex_m "__GNUC__ && __ARM_ARCH_PROFILE == 'M' && !defined(__ARM_BIG_ENDIAN)")
        choose_if("${cortex_m} && __ARM_FEATURE_DSP" cortex-m4 "the processor has DSP instructions")
        choose_if("${cortex_m} && MB_LIMB_BITS == 16" cortex-m0plus
            "the processor has no long multiplication of a fixed time")
    endif()
    set(cortex_a "__GNUC__ && __arm__ && __ELF__ && __ARM_ARCH_PROFILE == 'A'")
    choose_if("${cortex_a} && __ARM_NEON && !defined(__ARM_BIG_ENDIAN) && MB_LIMB_BITS == 32"
        cortex-a8 "your flags promise NEON")
    choose_if("__GNUC__ && __x86_64__ && __LP64__ && __ELF__ && __SSE2__" x86_64
        "it uses ADX, BMI2 and AVX2 only on a processor that has them")
    set(arch portable PARENT_SCOPE)
    set(reason "no assembly is safe with this compiler and these flags" PARENT_SCOPE)
endfunction()
