#include "io/assets/path_file.h"

#include "io/syntax/csv_table.h"

#include <string.h>

enum {
    TIME,
    X,
    Y,
    Z,
    ROLL,
    PITCH,
    YAW,
    QX,
    QW = QX + 3,
    TEMPERATURE_0,
    FLOW_0 = TEMPERATURE_0 + BOLO_HEAT_SOURCES,
    COLUMN_COUNT = FLOW_0 + BOLO_HEAT_SOURCES
};

// clang-format off
static const char *const COLUMN_NAMES[COLUMN_COUNT + 1] = {
    "time", "x", "y", "z", "roll", "pitch", "yaw", "qx", "qy", "qz", "qw",
    "internal_temperature.0", "internal_temperature.1", "internal_temperature.2", "internal_temperature.3",
    "heat_flow.0", "heat_flow.1", "heat_flow.2", "heat_flow.3", NULL};
// clang-format on

static const double UNIX_TIMES_FROM = 1e9; // September 2001. No run lasts for so many seconds
static const double SHORTEST_STEP = 1e-9;  // seconds; keeps speeds finite
static const Range TIME_RANGE = {-1e11, 1e11};

typedef struct Draft {
    PathForm form;
    Range ranges[COLUMN_COUNT];
    ARRAY(PathRow) rows;
    bool is_headless;
} Draft;

static const TableUnits *units_of(int column)
{
    static const char *const SECONDS[] = {"s", "sec", "seconds", "UTC", NULL};
    static const TableUnits TIMES = {"seconds", SECONDS};
    if (column > QW)
        return column >= FLOW_0 ? &WATTS_A_SQUARE_METRE : &CELSIUS;
    return column == TIME ? &TIMES : &METRES_OR_DEGREES;
}

static int count_columns(const CsvTable *table, int first, int last)
{
    int count = 0;
    for (int column = first; column <= last; column++)
        count += table->cell_of[column] != 0;
    return count;
}

static bool take_sources(const CsvTable *table, Draft *draft, Report *report)
{
    for (int column = TEMPERATURE_0; column < COLUMN_COUNT; column++) {
        int source = (column - TEMPERATURE_0) % BOLO_HEAT_SOURCES;
        if (!table->cell_of[column])
            continue;
        if (draft->form.parts >> source & PATH_HEAT_0)
            return FAIL(report, BOLO_ERROR_INPUT, "source %d has both a temperature and a heat flow; keep one", source);
        draft->form.parts |= (unsigned)PATH_HEAT_0 << source;
        draft->form.is_flow[source] = column >= FLOW_0;
        draft->ranges[column] =
            column >= FLOW_0 ? (Range){-MAX_HEAT_FLOW, MAX_HEAT_FLOW} : (Range){MIN_CELSIUS, MAX_CELSIUS};
    }
    return true;
}

static bool take_header(CsvTable *table, Report *report)
{
    Draft *draft = table->user;
    int coordinates = count_columns(table, X, Z), angles = count_columns(table, ROLL, YAW);
    int components = count_columns(table, QX, QW);
    if (!table->cell_of[TIME])
        return FAIL(report, BOLO_ERROR_INPUT, "the header must name a column 'time'");
    if (coordinates && count_columns(table, X, Y) != 2)
        return FAIL(report, BOLO_ERROR_INPUT, "a position needs both x and y");
    if (components && angles)
        return FAIL(report, BOLO_ERROR_INPUT, "both angles and a quaternion give the rotation; keep one");
    if (components % 4)
        return FAIL(report, BOLO_ERROR_INPUT, "a quaternion needs all of qx, qy, qz and qw");
    draft->form.parts = (coordinates ? PATH_POSITION : 0) | (angles || components ? PATH_ROTATION : 0);
    draft->form.has_height = table->cell_of[Z] != 0;
    for (int column = X; column <= QW; column++)
        draft->ranges[column] = column <= Z ? LENGTH_RANGE : ANGLE_RANGE;
    return take_sources(table, draft, report) &&
           (draft->form.parts ||
            FAIL(report, BOLO_ERROR_INPUT, "the header names nothing that changes with time, such as x and y"));
}

static bool names_w_first(const char *comment)
{
    static const char *const NAMES[][2] = {{"q_RS_w", "q_RS_x"}, {"qw", "qx"},
                                           {"q_w", "q_x"},       {"q.w", "q.x"},
                                           {"quat_w", "quat_x"}, {"orientation.w", "orientation.x"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *w = strcasestr(comment, NAMES[i][0]), *x = strcasestr(comment, NAMES[i][1]);
        if (w && x)
            return w < x;
    }
    return false;
}

// TUM's and EuRoC's files name their columns in a comment. EuRoC has w first, and speeds and biases after the pose.
static bool assume_header(CsvTable *table, Report *report)
{
    const char *comment = table->csv.comment ? table->csv.comment : "";
    if (strcasestr(comment, "w_RS_S_x") && !strcasestr(comment, "p_RS_R_x"))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "these are an IMU's readings; EuRoC's poses are in state_groundtruth_estimate0");
    const bool has_w_first = names_w_first(comment);
    const size_t width = strcasestr(comment, "q_RS_w") && table->width > Z + 5 ? Z + 5 : table->width;
    bool has_quaternion = width == Z + 5;
    if (width != Z + 1 && width != YAW + 1 && !has_quaternion)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "%zu columns need a header that names them, such as time,x,y,yaw; without one they are time, x, y, "
                    "z, then perhaps roll, pitch, yaw or qx, qy, qz, qw",
                    table->width);
    for (size_t cell = 0; cell < width; cell++)
        table->cell_of[has_quaternion && cell > Z ? QX + (cell - ROLL + (has_w_first ? 3 : 0)) % 4 : cell] = cell + 1;
    ((Draft *)table->user)->is_headless = true;
    return take_header(table, report);
}

static bool read_clock(const CsvTable *table, double *seconds, bool *is_dated, Report *report)
{
    const char *cell = csv_table_cell(table, TIME);
    *is_dated = *cell == '@' || (*cell && strpbrk(cell + 1, ":-T/") && !csv_number(&table->csv, cell, seconds));
    if (*is_dated)
        return value_read_time(cell, seconds, &(int){0}, report);
    if (csv_number(&table->csv, cell, seconds) && *seconds >= 1e9 * UNIX_TIMES_FROM &&
        *seconds <= 1e9 * TIME_RANGE.high)
        *seconds /= 1e9; // from nanoseconds
    else if (!csv_table_number(table, TIME, TIME_RANGE, seconds, report))
        return false;
    *is_dated = *seconds >= UNIX_TIMES_FROM;
    return true;
}

static bool read_time(const CsvTable *table, Draft *draft, double *time, Report *report)
{
    bool is_dated = false;
    if (!read_clock(table, time, &is_dated, report))
        return false;
    if (!draft->rows.count) {
        draft->form.is_dated = is_dated;
        draft->form.start = is_dated ? *time : 0;
    }
    *time -= draft->form.start;
    const char *cell = csv_table_cell(table, TIME);
    if (is_dated != draft->form.is_dated)
        return FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is %s, but the first row's is not", cell,
                    is_dated ? "a date" : "in seconds");
    // A recording's rounded stamps can repeat, as in TUM's freiburg2_desk. The later row counts.
    if (draft->is_headless && is_dated && draft->rows.count && *time == draft->rows.items[draft->rows.count - 1].time)
        draft->rows.count--;
    return !draft->rows.count || *time - draft->rows.items[draft->rows.count - 1].time >= SHORTEST_STEP ||
           FAIL(report, BOLO_ERROR_INPUT, "'%.200s' is not later than the row before", cell);
}

static bool take_row(CsvTable *table, Report *report)
{
    Draft *draft = table->user;
    PathRow row = {0};
    if (!read_time(table, draft, &row.time, report))
        return FAIL_AT(report, "time: ");
    double cells[COLUMN_COUNT] = {0};
    for (int column = X; column < COLUMN_COUNT; column++)
        if (table->cell_of[column] && !csv_table_number(table, column, draft->ranges[column], &cells[column], report))
            return FAIL_AT(report, "%s: ", COLUMN_NAMES[column]);
    row.point.position = (Vec3){cells[X], cells[Y], cells[Z]};
    row.point.rotation = mat3_from_euler((Vec3){cells[ROLL], cells[PITCH], cells[YAW]});
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        row.point.heat[source] = cells[(draft->form.is_flow[source] ? FLOW_0 : TEMPERATURE_0) + source];
    return (!table->cell_of[QX] || value_to_rotation(&cells[QX], &row.point.rotation, report)) &&
           ARRAY_PUSH(draft->rows, row, report);
}

Path *path_read(const char *file, Report *report)
{
    static const TableFormat FORMAT = {
        COLUMN_NAMES, "time and what changes, such as x and y", units_of, take_header, assume_header, take_row};
    Draft draft = {0};
    Path *path = csv_table_read(file, &FORMAT, &draft, report)
                     ? path_create(&draft.form, draft.rows.items, draft.rows.count, report)
                     : NULL;
    ARRAY_FREE(draft.rows);
    return path;
}
