#include "vary/distribution.h"

#include "base/calendar.h"
#include "io/text/text.h"
#include "io/text/words.h"

#include <stdio.h>
#include <string.h>

// A normal ends here, which takes 0.05 % off its deviation and lets its extremes be checked before a run.
#define NORMAL_REACH 4.0

typedef enum Shape { SHAPE_CONSTANT = -1, SHAPE_UNIFORM, SHAPE_NORMAL, SHAPE_CHOICE } Shape;
static const char *const SHAPES[] = {"uniform", "normal", "choice", NULL};

static Shape shape_of(const char *text)
{
    char word[16];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, BLANKS), text);
    return (Shape)text_find_name(SHAPES, word);
}

// ---- Dates and times ------------------------------------------------------------------------------------------------

static bool is_time(Unit unit)
{
    return unit >= UNIT_DATE;
}

static bool names_no_year(const char *date)
{
    return strlen(date) == strlen("12-31");
}

static bool read_date(const char *word, int year, double *days, Report *report)
{
    char text[48];
    if (strcmp(word, "02-29") == 0 && days_in_month(year, 2) == 28)
        word = "02-28";
    if (names_no_year(word))
        snprintf(text, sizeof text, "%04d-%.5sT00Z", year, word);
    else
        snprintf(text, sizeof text, "%.30sT00Z", word);
    int zone;
    if (!value_read_time(text, days, &zone, report))
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is not a date like 12-31 or 2024-12-31", word);
    *days /= SECONDS_A_DAY;
    return true;
}

static bool read_clock(const char *word, double *seconds, Report *report)
{
    char text[48];
    snprintf(text, sizeof text, "1970-01-01T%s%.30sZ", strcspn(word, ":") == 1 ? "0" : "", word);
    int zone;
    return (!word[strspn(word, "0123456789:")] && value_read_time(text, seconds, &zone, report)) ||
           FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is not a time of day like 06:30 or 22:00", word);
}

static bool read_time(const char *word, const Domain *domain, double *number, int *zone, Report *report)
{
    if (domain->unit == UNIT_DATE)
        return read_date(word, domain->year, number, report);
    return domain->unit == UNIT_CLOCK ? read_clock(word, number, report) : value_read_time(word, number, zone, report);
}

static bool split_two_words(char *text, char *words[2], const char *meaning, Report *report)
{
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma, ','))
        *comma = ' ';
    words[0] = word_next(&text);
    words[1] = word_next(&text);
    return (*words[1] && !*word_next(&text)) || FAIL(report, BOLO_ERROR_INPUT, "needs %s", meaning);
}

// A range whose end comes before its start runs over midnight or New Year.
static bool read_time_span(char *text, const Domain *domain, Alternative *span, Report *report)
{
    char *ends[2];
    span->count = 1;
    if (!split_two_words(text, ends, "a start and an end", report) ||
        !read_time(ends[0], domain, span->low, &span->time_zone, report))
        return false;
    Domain later = *domain;
    if (domain->unit == UNIT_DATE)
        later.year = year_of_day((int)span->low[0]);
    if (!read_time(ends[1], &later, span->high, &(int){0}, report))
        return false;
    if (span->high[0] >= span->low[0])
        return true;
    if (domain->unit == UNIT_CLOCK)
        span->high[0] += SECONDS_A_DAY;
    else if (domain->unit == UNIT_DATE && names_no_year(ends[1]))
        return read_date(ends[1], later.year + 1, span->high, report);
    return true;
}

static bool read_time_spread(char *text, const Domain *domain, Alternative *normal, Report *report)
{
    bool in_days = domain->unit == UNIT_DATE;
    char *words[2];
    if (!split_two_words(text, words, in_days ? "a mean and a deviation in days" : "a mean and a deviation in hours",
                         report) ||
        !read_time(words[0], domain, normal->mean, &normal->time_zone, report) ||
        !value_read_numbers(words[1], 1, false, (Range){0, 1e4}, normal->deviation, report))
        return false;
    normal->count = 1;
    normal->deviation[0] *= in_days ? 1 : SECONDS_AN_HOUR;
    return true;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

// Two lists of as many numbers as the key takes, one after the other.
static bool read_halves(const char *text, const Domain *domain, const char *meaning, double *first, double *second,
                        size_t *count, Report *report)
{
    Numbers list = {0};
    bool ok = value_read_list(text, domain->count, (Range){-INFINITY, INFINITY}, &list, report);
    *count = list.count / 2;
    if (ok && list.count != 2 * domain->count && !(domain->one_for_all && list.count == 2))
        ok = FAIL(report, BOLO_ERROR_INPUT, "needs %s, %s%zu numbers in all, but '%.200s' has %zu%s", meaning,
                  domain->one_for_all ? "2 or " : "", 2 * domain->count, text, list.count, value_comma_hint(text));
    ok = ok && (!domain->one_for_all || value_check_commas(text, 2, report));
    for (size_t i = 0; ok && i < *count; i++) {
        first[i] = list.items[i];
        second[i] = list.items[*count + i];
    }
    ARRAY_FREE(list);
    return ok;
}

static bool check_number(double number, const Domain *domain, Report *report)
{
    return value_check_range(number, domain->range, report) &&
           (domain->unit != UNIT_WHOLE || number == floor(number) ||
            FAIL(report, BOLO_ERROR_INPUT, "%s is not a whole number", text_from_number(number).text));
}

static bool read_span(char *text, const Domain *domain, Alternative *span, Report *report)
{
    if (!(is_time(domain->unit) ? read_time_span(text, domain, span, report)
                                : read_halves(text, domain, "the lowest value and the highest", span->low, span->high,
                                              &span->count, report)))
        return false;
    for (size_t i = 0; i < span->count; i++) {
        if (span->low[i] > span->high[i])
            return FAIL(report, BOLO_ERROR_INPUT, "the lower end must come first");
        if (!check_number(span->low[i], domain, report) || !check_number(span->high[i], domain, report))
            return false;
        if (domain->is_scale && span->low[i] * span->high[i] <= 0)
            return FAIL(report, BOLO_ERROR_INPUT, "a scale must keep clear of 0");
    }
    return true;
}

// Where a normal's number may fall.
static Range normal_range(const Domain *domain, double mean)
{
    if (!domain->is_scale)
        return domain->range;
    return mean > 0 ? (Range){mean / 100, domain->range.high} : (Range){domain->range.low, mean / 100};
}

static bool read_normal(char *text, const Domain *domain, Alternative *normal, Report *report)
{
    Alternative limits = {0};
    char *within = strcasestr(text, "within");
    if (within) {
        *within = '\0';
        if (!read_span(text_trim(within + strlen("within")), domain, &limits, report))
            return FAIL_AT(report, "within: ");
    }
    if (!(is_time(domain->unit) ? read_time_spread(text, domain, normal, report)
                                : read_halves(text_trim(text), domain, "a mean and a deviation", normal->mean,
                                              normal->deviation, &normal->count, report)))
        return false;
    normal->is_normal = true;
    for (size_t i = 0; i < normal->count; i++) {
        double mean = normal->mean[i], reach = NORMAL_REACH * normal->deviation[i];
        size_t limit = i < limits.count ? i : 0;
        Range range = within ? (Range){limits.low[limit], limits.high[limit]} : normal_range(domain, mean);
        if (within && domain->unit == UNIT_CLOCK && mean < range.low)
            mean = normal->mean[i] += SECONDS_A_DAY;
        if (reach < 0)
            return FAIL(report, BOLO_ERROR_INPUT, "a deviation cannot be negative");
        if (!value_check_range(mean, range, report) || (domain->is_scale && !value_check_scale(mean, report)))
            return FAIL_AT(report, "the mean: ");
        normal->low[i] = max_double(mean - reach, range.low);
        normal->high[i] = min_double(mean + reach, range.high);
    }
    return true;
}

static bool read_constant(char *text, const Domain *domain, Alternative *constant, Report *report)
{
    if (domain->unit == UNIT_TEXT || domain->takes_text ||
        (domain->words && text_find_name(domain->words, text) >= 0)) {
        constant->text = text;
        return true;
    }
    constant->count = domain->count;
    bool ok = is_time(domain->unit)
                  ? read_time(text, domain, constant->low, &constant->time_zone, report)
                  : value_read_numbers(text, domain->count, domain->one_for_all, domain->range, constant->low, report);
    memcpy(constant->high, constant->low, sizeof constant->high);
    return ok && check_number(constant->low[0], domain, report) &&
           (!domain->is_scale || value_check_scale(constant->low[0], report));
}

static bool add_alternative(Distribution *distribution, char *text, bool is_quoted, const Domain *domain,
                            Report *report)
{
    Alternative alternative = {0};
    Shape shape = is_quoted ? SHAPE_CONSTANT : shape_of(text);
    if (!*text)
        return FAIL(report, BOLO_ERROR_INPUT, "a value is missing");
    if (shape == SHAPE_CONSTANT)
        return read_constant(text, domain, &alternative, report) &&
               ARRAY_PUSH(distribution->alternatives, alternative, report);
    if (shape == SHAPE_CHOICE)
        return FAIL(report, BOLO_ERROR_INPUT, "a choice cannot hold another");
    if (domain->unit == UNIT_TEXT)
        return FAIL(report, BOLO_ERROR_INPUT, "%s draws numbers, which this key does not take; use choice",
                    SHAPES[shape]);
    char *rest = text_trim(text + strlen(SHAPES[shape]));
    if (!(shape == SHAPE_NORMAL ? read_normal : read_span)(rest, domain, &alternative, report))
        return FAIL_AT(report, "%s: ", SHAPES[shape]);
    return ARRAY_PUSH(distribution->alternatives, alternative, report);
}

// The first of `separators` that is outside quotes, or the end. Only a quote at the start of a word opens one.
static char *find_separator(char *text, const char *separators)
{
    char *c = text;
    for (; *c && !strchr(separators, *c); c++) {
        char *closing = strchr("\"'", *c) && (c == text || strchr(BLANKS, c[-1])) ? strchr(c + 1, *c) : NULL;
        c = closing ? closing : c;
    }
    return c;
}

// Commas part the items, so "1,500, 2,500" would be four. A lone "0,1" is two, since nobody makes a choice of one.
static bool check_choice_commas(const char *text, const Domain *domain, Report *report)
{
    if (domain->unit == UNIT_TEXT || is_time(domain->unit) || (domain->count > 1 && !domain->one_for_all))
        return true;
    CommaCounts counts = value_doubt_commas(text);
    return (!counts.as_thousands && counts.as_decimals < 2) || value_refuse_commas(text, report);
}

static bool read_choice(Distribution *distribution, char *text, const Domain *domain, Report *report)
{
    if (!check_choice_commas(text, domain, report))
        return FAIL_AT(report, "choice: ");
    const char *separators = *find_separator(text, ",") ? "," : BLANKS;
    for (bool more = true; more;) {
        text += strspn(text, BLANKS);
        char *end = find_separator(text, separators);
        more = *end != 0;
        *end = '\0';
        bool is_quoted = *text == '"' || *text == '\'';
        if (!add_alternative(distribution, text_unquote(text), is_quoted, domain, report))
            return FAIL_AT(report, "choice: ");
        text = end + 1;
    }
    return true;
}

// A first word that is nearly the name of a distribution, with more after it, is most likely that name misspelt.
static bool check_spelling(const char *text, Report *report)
{
    char word[16];
    size_t length = strcspn(text, BLANKS "(");
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    if (!text[length] || length < 4 || strpbrk(word, "0123456789./"))
        return true;
    Suggestion suggestion = {.wrong = word};
    suggestion_offer_all(&suggestion, SHAPES);
    if (text[length] == '(' && text_find_name(SHAPES, word) >= 0)
        return FAIL(report, BOLO_ERROR_INPUT, "write it without brackets, as in '%s 1 2'", word);
    return !suggestion.nearest || suggestion.distance > 2 ||
           FAIL(report, BOLO_ERROR_INPUT, "unknown distribution '%s'%s", word, suggestion_hint(&suggestion));
}

bool distribution_read(Distribution *distribution, const char *text, const Domain *domain, Report *report)
{
    distribution->unit = domain->unit;
    distribution->source = memory_copy_text(text, report);
    Shape shape = shape_of(text);
    if (!distribution->source ||
        (shape == SHAPE_CONSTANT && domain->unit != UNIT_TEXT && !check_spelling(text, report)))
        return false;
    if (shape == SHAPE_CHOICE)
        return read_choice(distribution, text_trim(distribution->source + strlen(SHAPES[shape])), domain, report);
    return add_alternative(distribution, distribution->source, false, domain, report);
}

bool distribution_read_list(Distribution *distribution, const char *text, Report *report)
{
    distribution->source = memory_copy_text(text, report);
    return distribution->source && read_choice(distribution, distribution->source, &(Domain){0}, report);
}

void distribution_free(Distribution *distribution)
{
    memory_free(distribution->source);
    ARRAY_FREE(distribution->alternatives);
    *distribution = (Distribution){0};
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

// By rejection from its range, which holds the mean and is 8 deviations wide at most: 3 rolls in 10 are kept, or more.
static double roll_normal(const Alternative *normal, size_t i, Dice *dice)
{
    if (normal->low[i] == normal->high[i])
        return normal->low[i];
    for (;;) {
        double number = dice_roll(dice, normal->low[i], normal->high[i]);
        double z = (number - normal->mean[i]) / normal->deviation[i];
        if (dice_roll(dice, 0, 1) < portable_exp(-0.5 * z * z))
            return number;
    }
}

static double roll_number(const Alternative *from, size_t i, bool is_whole, Dice *dice)
{
    if (from->is_normal)
        return is_whole ? floor(roll_normal(from, i, dice) + 0.5) : roll_normal(from, i, dice);
    double number = is_whole ? floor(dice_roll(dice, from->low[i], from->high[i] + 1))
                             : dice_roll(dice, from->low[i], from->high[i]);
    return clamp_double(number, from->low[i], from->high[i]);
}

Drawn distribution_draw(const Distribution *distribution, Dice *dice)
{
    size_t chosen = (size_t)dice_roll(dice, 0, (double)distribution->alternatives.count);
    const Alternative *from = &distribution->alternatives.items[chosen];
    Drawn drawn = {.text = from->text, .count = from->count, .time_zone = from->time_zone, .alternative = chosen};
    for (size_t i = 0; i < from->count; i++)
        drawn.numbers[i] = roll_number(from, i, distribution->unit != UNIT_REAL, dice);
    return drawn;
}

Drawn distribution_extreme(const Distribution *distribution, size_t alternative, bool is_upper)
{
    const Alternative *from = &distribution->alternatives.items[alternative];
    Drawn drawn = {.text = from->text, .count = from->count, .time_zone = from->time_zone, .alternative = alternative};
    memcpy(drawn.numbers, is_upper ? from->high : from->low, sizeof drawn.numbers);
    if (distribution->unit == UNIT_WHOLE)
        drawn.numbers[0] = floor(drawn.numbers[0] + 0.5);
    return drawn;
}

double distribution_number(const Distribution *distribution, Dice *dice, double otherwise)
{
    return distribution->alternatives.count ? distribution_draw(distribution, dice).numbers[0] : otherwise;
}

Range distribution_bounds(const Distribution *distribution)
{
    Range bounds = {0, 0};
    for (size_t i = 0; i < distribution->alternatives.count; i++) {
        const Alternative *from = &distribution->alternatives.items[i];
        bounds.low = i ? min_double(bounds.low, from->low[0]) : from->low[0];
        bounds.high = i ? max_double(bounds.high, from->high[0]) : from->high[0];
    }
    return bounds;
}

uint64_t stream_of(uint64_t stream, const char *name)
{
    return hash_bytes(stream, name, strlen(name));
}
