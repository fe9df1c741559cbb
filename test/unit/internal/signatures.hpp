/* Comparing the functions that Gangway declares with those in a vendor's header. */
#ifndef TEST_SIGNATURES_HPP
#define TEST_SIGNATURES_HPP

#include <type_traits>

#include "check.h"

#define QUOTED(name)   #name
#define EXPANDED(name) QUOTED(name)

/* A test sets this for each struct that Gangway has a copy of. */
template <typename Ours, typename Real> constexpr bool same_struct = false;

/*
 * Whether a value of Gangway's type can stand for one of the vendor's. An int stands for an enum,
 * and a pointer to void for any pointer; other pointers must agree on what they point to.
 */
template <typename Ours, typename Real> constexpr bool stands_for()
{
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Real>) {
        using Target = std::remove_cv_t<std::remove_pointer_t<Ours>>;
        if constexpr (std::is_void_v<Target>)
            return true;
        else
            return stands_for<Target, std::remove_cv_t<std::remove_pointer_t<Real>>>();
    } else if constexpr (std::is_class_v<Ours> && std::is_class_v<Real>) {
        return same_struct<Ours, Real> && sizeof(Ours) == sizeof(Real);
    } else if constexpr (std::is_enum_v<Real>) {
        return std::is_same_v<Ours, int> && sizeof(Real) == sizeof(int);
    } else {
        return std::is_same_v<Ours, Real>;
    }
}

template <typename Ours, typename Real> struct Signatures;

template <typename OurResult, typename... Ours, typename RealResult, typename... Real>
struct Signatures<OurResult (*)(Ours...), RealResult (*)(Real...)> {
    static void compare(const char *name)
    {
        check_step("%s", name);
        CHECKF((stands_for<OurResult, RealResult>()), "the result differs");
        CHECK_EQ(sizeof...(Ours), sizeof...(Real));
        if constexpr (sizeof...(Ours) == sizeof...(Real)) {
            const bool agree[] = {true, stands_for<Ours, Real>()...};
            for (int i = 1; i < LENGTH(agree); i++)
                CHECKF(agree[i], "parameter %d differs", i);
        }
    }
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a type. */
#define COMPARE(name, result, list) Signatures<result(*) list, decltype(+name)>::compare(#name);

#endif
