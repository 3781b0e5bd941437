#include "app/viewer/overlay_picture.h"
#include "app/viewer/overlay_sheet.h"
#include "base/memory.h"
#include "io/os/file.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, GUARD = 3, UNTOUCHED = 0x00123456 };

// A frame at 20 °C, with a hot pixel, a cold one, and object 7 as a square.
typedef struct Fixture {
    uint8_t image[3 * PIXELS];
    float temperature[PIXELS];
    bolo_id ids[PIXELS];
    uint32_t counts[100];
    bolo_frame frame;
    bolo_histogram histogram;
    Sensor sensor;
    OverlayView view;
    Font *font;
    Colour *block; // the pixmap, with a guard all round
    Pixmap pixmap;
    Sheet sheet;
} Fixture;

static const Rect SQUARE = {200, 60, 220, 80};

static Fixture *make_fixture(int channels, const char *font)
{
    Fixture *f = calloc(1, sizeof *f);
    ck_assert_ptr_nonnull(f);
    for (int i = 0; i < PIXELS; i++) {
        f->temperature[i] = 20;
        f->ids[i] = rect_holds(SQUARE, i % WIDTH, i / WIDTH) ? 7 : 0;
    }
    f->temperature[100 * WIDTH + 60] = 55;
    f->temperature[120 * WIDTH + 180] = -4;
    f->counts[6] = f->counts[65] = 1;
    f->counts[30] = PIXELS - 2;
    f->frame = (bolo_frame){WIDTH, HEIGHT, channels, f->image, f->temperature, .ids = f->ids, .black = 10, .white = 40};
    f->histogram = (bolo_histogram){COUNT_OF(f->counts), -10, 1, f->counts};
    f->sensor = (Sensor){.scientific_mode = channels == 3, .amplify = 1};
    f->view = (OverlayView){.frame = &f->frame, .sensor = &f->sensor, .histogram = &f->histogram};
    Report report = {0};
    ASSERT_OK(f->font = font_create(font, &report), report);
    return f;
}

static void free_fixture(Fixture *f)
{
    font_destroy(f->font);
    free(f->block);
    free(f);
}

// Also checks that every pixel is set and that the guard is not.
static void draw(Fixture *f, int width, int height)
{
    int stride = width + 2 * GUARD, count = stride * (height + 2 * GUARD), wrong = 0;
    free(f->block);
    f->block = malloc((size_t)count * sizeof *f->block);
    ck_assert_ptr_nonnull(f->block);
    for (int i = 0; i < count; i++)
        f->block[i] = UNTOUCHED;
    f->pixmap = (Pixmap){f->block + GUARD * stride + GUARD, width, height, stride};
    sheet_draw(&f->sheet, f->font, &f->pixmap, &f->view);
    for (int y = -GUARD; y < height + GUARD; y++)
        for (int x = -GUARD; x < width + GUARD; x++) {
            Colour pixel = pixmap_row(&f->pixmap, y)[x];
            wrong += x >= 0 && x < width && y >= 0 && y < height ? pixel >> 24 != 0xFF : pixel != UNTOUCHED;
        }
    ck_assert_msg(!wrong, "%d pixels are wrong at %dx%d", wrong, width, height);
}

static int count_colour(const Fixture *f, Rect area, Colour colour)
{
    int count = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            count += pixmap_row(&f->pixmap, y)[x] == colour;
    return count;
}

static int random_int(int low, int high)
{
    return low + (int)(random_bits() % (uint64_t)(high - low + 1));
}

static void assert_rectangle(Rect area, int x, int y, int width, int height)
{
    ck_assert_msg(area.left == x && area.top == y && rect_width(area) == width && rect_height(area) == height,
                  "got %d %d %d %d", area.left, area.top, rect_width(area), rect_height(area));
}

START_TEST(the_picture_keeps_its_aspect)
{
    assert_rectangle(overlay_layout(640, 512, 640, 512).picture, 0, 0, 640, 512);
    assert_rectangle(overlay_layout(3840, 2160, 640, 512).picture, 570, 0, 2700, 2160);
    assert_rectangle(overlay_layout(320, 1000, 640, 512).picture, 0, 372, 320, 256);
    assert_rectangle(overlay_layout(1, 1, 8000, 1).picture, 0, 0, 1, 1);
}

START_TEST(window_pixels_map_to_sensor_pixels)
{
    OverlayLayout layout = overlay_layout(2000, 1536, 640, 512); // three times, from x = 40
    int x, y;
    for (int i = 0; i < 1536; i++) {
        ck_assert(overlay_sensor_pixel(&layout, 40 + i, i, &x, &y));
        ck_assert(x == i / 3 && y == i / 3);
    }
    ck_assert(!overlay_sensor_pixel(&layout, 39, 0, &x, &y) && !overlay_sensor_pixel(&layout, 1960, 0, &x, &y));
    ck_assert(!overlay_sensor_pixel(&layout, 40, -1, &x, &y) && !overlay_sensor_pixel(&layout, 40, 1536, &x, &y));

    for (int trial = 0; trial < 5000; trial++) {
        int shown = random_int(1, 8000), sensed = random_int(1, 8000), offset = random_int(0, shown - 1);
        int source = picture_source(offset, shown, sensed);
        ck_assert(fabs(source + 0.5 - (offset + 0.5) * sensed / shown) < 0.50001);
        ck_assert(picture_offset(source, shown, sensed) <= offset &&
                  offset < picture_offset(source + 1, shown, sensed));
        ck_assert(picture_offset(0, shown, sensed) == 0 && picture_offset(sensed, shown, sensed) == shown);
    }
}

START_TEST(each_pixel_shows_the_one_that_it_measures)
{
    int channels = _i ? 3 : 1;
    Fixture *f = make_fixture(channels, NULL);
    for (size_t i = 0; i < sizeof f->image; i++)
        f->image[i] = (uint8_t)random_bits();
    const int sizes[][2] = {{WIDTH, HEIGHT}, {501, 333}, {97, 200}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        draw(f, sizes[i][0], sizes[i][1]);
        for (int at = 0; at < sizes[i][0] * sizes[i][1]; at++) {
            int x = at % sizes[i][0], y = at / sizes[i][0], u = x, v = y;
            Colour expected = COLOUR_BACKDROP;
            if (i == 0 || overlay_sensor_pixel(&f->sheet.layout, x, y, &u, &v)) {
                const uint8_t *bytes = f->image + (v * WIDTH + u) * channels;
                expected = 0xFF000000U + bytes[0] * 65536U + bytes[channels / 2] * 256U + bytes[channels - 1];
            }
            ck_assert_uint_eq(pixmap_row(&f->pixmap, y)[x], expected);
        }
    }
    free_fixture(f);
}

START_TEST(the_slider_spans_one_day)
{
    OverlayLayout layout = overlay_layout(640, 512, 640, 512);
    Rect track = layout.track;
    ck_assert(overlay_slider_hit(&layout, track.left, track.top) && !overlay_slider_hit(&layout, track.left, 256));
    ck_assert_double_eq(overlay_slider_hours(&layout, -5000), 0);
    ck_assert_double_eq(overlay_slider_hours(&layout, track.left), 0);
    ck_assert_double_eq_tol(overlay_slider_hours(&layout, track.left + rect_width(track) / 2), 12, 0.05);
    ck_assert_double_eq_tol(overlay_slider_hours(&layout, 5000), 23 + 59 / 60.0, 1e-9);
    OverlayLayout tiny = overlay_layout(1, 1, 640, 512);
    ck_assert(!overlay_slider_hit(&tiny, 0, 0));

    Fixture *f = make_fixture(1, NULL);
    f->view.instruments = f->view.has_clock = true;
    f->view.hours = overlay_slider_hours(&layout, track.left + 100);
    draw(f, 640, 512);
    ck_assert_int_eq(
        count_colour(f, rect_sized(track.left + 96, track.top + rect_height(track) / 2, 9, 1), COLOUR_TEXT), 9);
    free_fixture(f);
}

START_TEST(extremes_are_found_and_marked)
{
    Fixture *f = make_fixture(1, NULL);
    f->temperature[0] = f->temperature[100 * WIDTH + 61] = NAN;
    f->temperature[200 * WIDTH] = 55;
    Extremes found = find_extremes(&f->frame);
    ck_assert(found.hottest.x == 60 && found.hottest.y == 100 && found.hottest.temperature == 55);
    ck_assert(found.coldest.x == 180 && found.coldest.y == 120 && found.coldest.temperature == -4);
    f->view.instruments = true;
    draw(f, 2 * WIDTH, 2 * HEIGHT);
    ck_assert_int_gt(count_colour(f, rect_sized(114, 194, 14, 14), COLOUR_HOT), 8);
    ck_assert_int_gt(count_colour(f, rect_sized(354, 234, 14, 14), COLOUR_COLD), 8);

    int whole = count_colour(f, rect_sized(354, 234, 15, 15), COLOUR_COLD);
    f->temperature[180] = -9; // in the top row
    draw(f, 2 * WIDTH, 2 * HEIGHT);
    ck_assert_int_eq(count_colour(f, rect_sized(354, 0, 15, 15), COLOUR_COLD), whole);

    f->temperature[92 * WIDTH + 70] = -20; // where the hottest point's label would go
    draw(f, 2 * WIDTH, 2 * HEIGHT);
    ck_assert_int_eq(count_colour(f, rect_sized(134, 178, 15, 15), COLOUR_COLD), whole);
    free_fixture(f);
}

// The label's pixels must be those of the text, written at the same place.
START_TEST(the_spot_reads_the_pixel_under_the_cursor)
{
    Fixture *f = make_fixture(1, NULL);
    f->temperature[50 * WIDTH + 150] = 31.26F;
    f->view.instruments = f->view.has_cursor = true;
    f->view.cursor_x = 301;
    f->view.cursor_y = 100;
    draw(f, 2 * WIDTH, 2 * HEIGHT);
    Rect label = f->sheet.claims[f->sheet.claim_count - 3]; // before those of the extremes
    int inked = count_colour(f, label, COLOUR_TEXT);
    ck_assert_int_gt(inked, 40);
    pen_write(&f->sheet.pen, label.left + f->sheet.cell / 2, label.top + 1, "31.3 °C", COLOUR_HOT);
    ck_assert_int_eq(count_colour(f, label, COLOUR_HOT), inked);
    ck_assert_int_eq(count_colour(f, label, COLOUR_TEXT), 0);
    ck_assert_str_eq(numeral_of(-0.04, "").text, "0.0");
    ck_assert_str_eq(numeral_of(-3e30, "°").text, "-3.0e+30°");
    ck_assert_str_eq(numeral_of_term(-0.0004).text, "0.000");
    ck_assert_str_eq(numeral_of_term(-12.3456).text, "-12.346");
    ck_assert_str_eq(numeral_of_term(1234.56).text, "1234.6");
    free_fixture(f);
}

START_TEST(the_selection_is_outlined_and_not_filled)
{
    Fixture *f = make_fixture(1, NULL);
    f->view.instruments = true;
    f->view.selected = 7;
    draw(f, WIDTH, HEIGHT);
    ck_assert_int_eq(count_colour(f, rect_inset(SQUARE, -8, -8), COLOUR_ACCENT), 4 * 20);
    ck_assert_int_eq(count_colour(f, rect_inset(SQUARE, 1, 1), COLOUR_ACCENT), 0);
    free_fixture(f);
}

START_TEST(the_scale_follows_the_polarity)
{
    Fixture *f = make_fixture(1, NULL);
    f->view.instruments = true;
    f->frame.black = _i ? 40 : 10;
    f->frame.white = _i ? 10 : 40;
    draw(f, 640, 512);
    int x = f->sheet.room.right - 2 * f->sheet.cell;
    int upper = (int)(pixmap_row(&f->pixmap, 200)[x] & 255), lower = (int)(pixmap_row(&f->pixmap, 330)[x] & 255);
    ck_assert_int_gt(_i ? lower - upper : upper - lower, 100);
    free_fixture(f);
}

START_TEST(the_scale_follows_a_bent_curve)
{
    double levels[GREY_LEVELS];
    for (int level = 0; level < GREY_LEVELS; level++)
        levels[level] = 10 + 30 * pow(level / 255.0, 2);
    Fixture *f = make_fixture(1, NULL);
    f->view.instruments = true;
    draw(f, 640, 512);
    int x = f->sheet.room.right - 2 * f->sheet.cell;
    double straight = pixmap_row(&f->pixmap, 330)[x] & 255;
    f->frame.levels = levels;
    draw(f, 640, 512);
    ck_assert_double_lt(straight, 128);
    ck_assert_double_eq_tol(pixmap_row(&f->pixmap, 330)[x] & 255, sqrt(straight * 255), 1.5);
    free_fixture(f);
}

static OverlayConsoleLine same_line(const void *text, size_t index)
{
    return (OverlayConsoleLine){text, index % 2 ? OVERLAY_LINE_ERROR : OVERLAY_LINE_TYPED};
}

static void assert_claims_are_apart(const Sheet *sheet)
{
    Sheet earlier = *sheet;
    for (earlier.claim_count = 0; earlier.claim_count < sheet->claim_count; earlier.claim_count++)
        ck_assert_msg(sheet_is_free(&earlier, sheet->claims[earlier.claim_count]), "panel %d is in the way at %dx%d",
                      earlier.claim_count, sheet->pixmap->width, sheet->pixmap->height);
}

static const char *random_text(char *text, int size)
{
    static const char BYTES[] = "abcWM_0123  //\n\t\xC2\xB0\xE2\x80\xF0\xFF";
    int length = random_int(0, size - 1) >> random_int(0, 4);
    for (int i = 0; i < length; i++)
        text[i] = BYTES[random_int(0, sizeof BYTES - 2)];
    text[length] = '\0';
    return text;
}

START_TEST(panels_stay_apart_and_inside_at_any_size)
{
    Fixture *f = make_fixture(3, _i ? font_system_path() : NULL);
    char texts[5][600];
    bolo_term terms[30];
    OverlayKey keys[40];
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        terms[i] = (bolo_term){"surface_temperature", i % 2 ? 0.5F : -1e30F};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = (OverlayKey){"Shift+drag", "Something that a key does"};
    bolo_fragment fragment = {.samples = 1, .subject = "object", .id = 7, .object = texts[0], .terms = terms};
    bolo_pixel probe = {20, 20, 1, (const bolo_fragment *[]){&fragment}};
    OverlayConsole console = {.line = same_line, .user = texts[1], .line_count = 30, .prompt = ">> "};

    for (int trial = 0; trial < 150; trial++) {
        int most = trial % 3 ? 700 : 120, width = trial ? random_int(1, most) : 1,
            height = trial ? random_int(1, most) : 1;
        random_text(texts[0], sizeof *texts);
        random_text(texts[1], sizeof *texts);
        console.input = random_text(texts[2], sizeof *texts);
        console.cursor = (size_t)random_int(0, (int)strlen(console.input));
        console.scroll = (size_t)random_int(0, 40);
        fragment.term_count = (size_t)random_int(1, COUNT_OF(terms));
        f->frame.white = 10 + (const double[]){30, -30, 1e-4, 1e12}[trial % 4];
        f->sensor.scale_bar = trial % 5 == 0;
        f->view = (OverlayView){.frame = trial % 17 == 16 ? NULL : &f->frame,
                                .instruments = true,
                                .sensor = &f->sensor,
                                .histogram = &f->histogram,
                                .mode = "orbit",
                                .has_clock = trial % 7,
                                .hours = random_between(0, 24),
                                .has_cursor = true,
                                .cursor_x = random_int(-9, width + 9),
                                .cursor_y = random_int(-9, height + 9),
                                .selected = 7,
                                .probe = random_int(0, 1) ? &probe : NULL,
                                .probe_x = random_int(0, WIDTH - 1),
                                .probe_y = random_int(0, HEIGHT - 1),
                                .keys = keys,
                                .key_count = random_int(0, 3) ? 0 : (size_t)random_int(1, COUNT_OF(keys)),
                                .message = random_int(0, 1) ? random_text(texts[3], sizeof *texts) : NULL,
                                .error = random_int(0, 1) ? random_text(texts[4], sizeof *texts) : NULL,
                                .console = random_int(0, 1) ? &console : NULL};
        draw(f, width, height);
        assert_claims_are_apart(&f->sheet);
    }
    free_fixture(f);
}

START_TEST(every_instrument_has_room_from_small_to_large)
{
    const int sizes[][2] = {{320, 256}, {640, 512}, {3840, 2160}};
    Fixture *f = make_fixture(1, font_system_path());
    f->view.instruments = f->view.has_clock = true;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        draw(f, sizes[i][0], sizes[i][1]);
        assert_claims_are_apart(&f->sheet);
        ck_assert_int_eq(f->sheet.claim_count, 7); // clock, two of status, histogram, scale, two extremes
    }
    free_fixture(f);
}

static double luminance(Colour colour)
{
    const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        double value = (colour >> 8 * i & 255) / 255.0;
        sum += weights[i] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return sum;
}

// WCAG's ratio for body text.
START_TEST(text_is_legible_over_white)
{
    const Colour pairs[][2] = {{COLOUR_TEXT, COLOUR_PANEL}, {COLOUR_QUIET, COLOUR_PANEL},  {COLOUR_HOT, COLOUR_PANEL},
                               {COLOUR_COLD, COLOUR_PANEL}, {COLOUR_ACCENT, COLOUR_PANEL}, {COLOUR_TEXT, COLOUR_ALARM}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Colour ground = 0xFFFFFFFF;
        paint_fill(&(Pixmap){&ground, 1, 1, 1}, rect_sized(0, 0, 1, 1), pairs[i][1]);
        ck_assert_double_ge((luminance(pairs[i][0]) + 0.05) / (luminance(ground) + 0.05), 4.5);
    }
}

static void assert_wrapped(const char *text, int columns, const char *expected)
{
    char rows[100] = "";
    for (size_t length = 0; text; text = text_wrap(text, columns).next) {
        TextRow row = text_wrap(text, columns);
        length += (size_t)snprintf(rows + length, sizeof rows - length, "%.*s|", (int)(row.end - row.start), row.start);
    }
    ck_assert_str_eq(rows, expected);
}

START_TEST(text_wraps_at_spaces_and_slashes)
{
    assert_wrapped("one two three", 7, "one two|three|");
    assert_wrapped("/home/me/scene.ini", 10, "/home/me/|scene.ini|");
    assert_wrapped("abcdefgh", 3, "abc|def|gh|");
    assert_wrapped("a\n\nb\n", 9, "a||b|");
    assert_wrapped("°°°", 2, "°°|°|");
    assert_wrapped("", 1, "|");
    ck_assert_int_eq(text_columns("5 °C…\xE2\x80"), 7);
}

START_TEST(every_ascii_character_has_ink_at_every_size)
{
    Report report = {0};
    Font *font = font_create(_i ? font_system_path() : NULL, &report);
    ASSERT_OK(font, report);
    for (int cell = FONT_MIN_CELL; cell <= FONT_MAX_CELL; cell++)
        for (uint32_t code = ' '; code <= '~'; code++) {
            Stencil glyph = font_glyph(font, cell, code);
            int ink = 0;
            for (int i = 0; i < glyph.width * glyph.height; i++)
                ink += glyph.coverage[i];
            ck_assert_msg(code == ' ' ? ink == 0 : ink >= 255, "'%c' has %d at %d", (char)code, ink, cell);
        }
    font_destroy(font);
}

START_TEST(a_bad_font_is_refused_by_name)
{
    Report report = {0};
    ck_assert_ptr_null(font_create(scratch_text("words.ttf", "These words are not a font, however long."), &report));
    ASSERT_CONTAINS(report.message, "words.ttf: not a whole TrueType font");
    if (!font_system_path()) {
        skip_test("a monospace font");
        return;
    }
    Bytes file;
    ASSERT_OK(file_read(font_system_path(), &file, &report), report);
    for (size_t size = 0; size < file.count; size = 2 * size + 1)
        ck_assert_ptr_null(font_create(scratch_file("cut.ttf", file.items, size), &(Report){0}));
    ARRAY_FREE(file);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_picture_keeps_its_aspect);
    tcase_add_test(tests, window_pixels_map_to_sensor_pixels);
    tcase_add_loop_test(tests, each_pixel_shows_the_one_that_it_measures, 0, 2);
    tcase_add_test(tests, the_slider_spans_one_day);
    tcase_add_test(tests, extremes_are_found_and_marked);
    tcase_add_test(tests, the_spot_reads_the_pixel_under_the_cursor);
    tcase_add_test(tests, the_selection_is_outlined_and_not_filled);
    tcase_add_test(tests, the_scale_follows_a_bent_curve);
    tcase_add_loop_test(tests, the_scale_follows_the_polarity, 0, 2);
    tcase_add_loop_test(tests, panels_stay_apart_and_inside_at_any_size, 0, 2);
    tcase_add_test(tests, every_instrument_has_room_from_small_to_large);
    tcase_add_test(tests, text_is_legible_over_white);
    tcase_add_test(tests, text_wraps_at_spaces_and_slashes);
    tcase_add_loop_test(tests, every_ascii_character_has_ink_at_every_size, 0, 2);
    tcase_add_test(tests, a_bad_font_is_refused_by_name);
}
