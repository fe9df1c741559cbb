/*
 * Two strided views share a byte if an equation has a solution:
 *
 *     step[0] * x[0] + step[1] * x[1] + ... = target,   0 <= x[i] <= most[i]
 *
 * That is hard in general. But the strides of real arrays nest, so when the terms are taken largest
 * first, each has only a few values that leave a remainder which the smaller terms can reach.
 */
#include "layout/layout.h"

#include <stdlib.h>

#define MAX_TERMS    (2 * (GW_MAX_AXES + 1))
#define SEARCH_STEPS 50000

/* A view lies within the address space, so no sum of two spans comes near 64 bits. */
struct equation {
    int count;
    struct term {
        int64_t step, most;
        int64_t reach;   /* the largest sum of the terms after this one */
        int64_t divisor; /* of all those sums; 0 if there are no such terms */
    } terms[MAX_TERMS];
    int64_t budget;
};

/* Keeps the terms in descending order, and adds up those with the same step. */
static void add_term(struct equation *equation, int64_t step, int64_t most)
{
    if (step == 0 || most == 0)
        return;
    int place = 0;
    while (place < equation->count && equation->terms[place].step > step)
        place++;
    if (place < equation->count && equation->terms[place].step == step) {
        equation->terms[place].most += most;
        return;
    }
    for (int i = equation->count++; i > place; i--)
        equation->terms[i] = equation->terms[i - 1];
    equation->terms[place] = (struct term){.step = step, .most = most};
}

static int64_t gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Whether the terms from `first` on can sum to some value in [low, high]. */
static bool search(struct equation *equation, int first, int64_t low, int64_t high)
{
    if (first == equation->count)
        return low <= 0 && high >= 0;
    const struct term *term = &equation->terms[first];
    int64_t divisor = gcd(term->step, term->divisor);
    if (high < 0 || high / divisor * divisor < low)
        return false;

    int64_t least = low > term->reach ? (low - term->reach + term->step - 1) / term->step : 0;
    int64_t most = MIN(term->most, high / term->step);
    for (int64_t x = most; x >= least && equation->budget-- > 0; x--)
        if (search(equation, first + 1, low - x * term->step, high - x * term->step))
            return true;
    return false;
}

static bool solve(struct equation *equation, int64_t low, int64_t high)
{
    int64_t reach = 0;
    int64_t divisor = 0;
    for (int i = equation->count - 1; i >= 0; i--) {
        struct term *term = &equation->terms[i];
        term->reach = reach;
        term->divisor = divisor;
        reach += term->step * term->most;
        divisor = gcd(divisor, term->step);
    }
    equation->budget = SEARCH_STEPS;
    return search(equation, 0, low, high);
}

bool layouts_overlap(const struct layout *a, const struct layout *b)
{
    if (a->bytes == 0 || b->bytes == 0 || layouts_lie_apart(a, b))
        return false;

    /* Count a's runs up from its lowest byte, and b's down from its highest. */
    struct equation equation = {0};
    for (int32_t axis = 0; axis < a->axes; axis++)
        add_term(&equation, llabs(a->axis[axis].stride), a->axis[axis].extent - 1);
    for (int32_t axis = 0; axis < b->axes; axis++)
        add_term(&equation, llabs(b->axis[axis].stride), b->axis[axis].extent - 1);
    int64_t distance = (int64_t)((uintptr_t)b->high - 1 - (uintptr_t)a->low);
    return solve(&equation, distance - (a->run - 1) - (b->run - 1), distance);
}

/* Whether each axis steps over everything that the axes with smaller strides cover. */
static bool nested(const struct layout *layout)
{
    for (int32_t axis = 0; axis < layout->axes; axis++) {
        int64_t step = llabs(layout->axis[axis].stride);
        int64_t covered = layout->run;
        for (int32_t other = 0; other < layout->axes; other++)
            if (other != axis && llabs(layout->axis[other].stride) <= step)
                covered += llabs(layout->axis[other].stride) * (layout->axis[other].extent - 1);
        if (step < covered)
            return false;
    }
    return true;
}

bool layout_overlaps_itself(const struct layout *layout)
{
    if (nested(layout))
        return false;
    if (layout->bytes > layout->high - layout->low)
        return true;

    /*
     * Two runs collide if they are less than a run apart. Try each axis as the last on which their
     * indices differ: there the difference is positive, and before it of either sign.
     */
    for (int32_t last = 0; last < layout->axes; last++) {
        struct equation equation = {0};
        int64_t target = -llabs(layout->axis[last].stride);
        add_term(&equation, llabs(layout->axis[last].stride), layout->axis[last].extent - 2);
        for (int32_t axis = 0; axis < last; axis++) {
            add_term(&equation, llabs(layout->axis[axis].stride),
                     2 * (layout->axis[axis].extent - 1));
            target += llabs(layout->axis[axis].stride) * (layout->axis[axis].extent - 1);
        }
        if (solve(&equation, target - (layout->run - 1), target + (layout->run - 1)))
            return true;
    }
    return false;
}
