// libgeotiff's own way into a TIFF registers its tags with libtiff for the whole process. So the tags are read here as
// the unknown ones they are, and handed to libgeotiff in memory.
#include "io/geotiff_tags.h"

#include "io/text.h"
#include "io/value.h"
#include "io/words.h"

#include <geotiff/geo_normalize.h>
#include <geotiff/geo_simpletags.h>
#include <geotiff/geo_tiffp.h>
#include <geotiff/geovalues.h>
#include <geotiff/xtiffio.h>
#include <proj.h>
#include <stdio.h>
#include <string.h>

// The WGS 84 ellipsoid. Those of other datums differ from it by a part in ten thousand at most.
static const double EARTH_RADIUS = 6378137, ECCENTRICITY_SQUARED = 6.69437999014e-3;

enum { WEB_MERCATOR = 3857, KEY_SHORTS = 4 };

typedef struct Tag {
    void *values;
    uint32_t count; // 0 if the file has no such tag of the right type
} Tag;

// How libtiff passes a tag depends on whether another library in this process has registered it, and how.
static Tag read_tag(TIFF *tiff, uint32_t number, TIFFDataType type)
{
    const TIFFField *field = TIFFFindField(tiff, number, TIFF_ANY);
    Tag tag = {0};
    uint16_t short_count;
    if (!field || TIFFFieldDataType(field) != type)
        return tag;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, number, &tag.values))
            tag.count = (uint32_t)strlen(tag.values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff, number, &tag.count, &tag.values);
    } else if (TIFFGetField(tiff, number, &short_count, &tag.values)) {
        tag.count = short_count;
    }
    return tag;
}

bool geotiff_read_nodata(TIFF *tiff, double *nodata, Report *report)
{
    Tag tag = read_tag(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    char copy[400]; // some writers spell out every digit of the lowest double
    snprintf(copy, sizeof copy, "%.*s", (int)min_double(tag.count, sizeof copy), tag.count ? (char *)tag.values : "");
    const char *text = text_trim(copy);
    if (word_to_number(text, strlen(text), nodata))
        return true;
    *nodata = NAN;
    return !*text || word_is_not_finite(text) ||
           FAIL(report, BOLO_ERROR_INPUT, "its GDAL_NODATA tag, '%.40s', is not a number", text);
}

// ---- The coordinate system ------------------------------------------------------------------------------------------

typedef enum Surface { ON_PLANE, ON_ELLIPSOID, ON_WEB_MERCATOR } Surface;

typedef struct System {
    Surface surface;
    double unit;         // metres, or on the ellipsoid degrees
    double first_sample; // its place in raster space: 0.5 where a pixel is an area, 0 where it is a point
} System;

static void ignore_message(GTIF *keys, int level, const char *format, ...)
{
    (void)keys, (void)level, (void)format;
}

static unsigned short key_or(GTIF *keys, geokey_t key, unsigned short otherwise)
{
    GTIFKeyGetSHORT(keys, key, &otherwise, 0, 1);
    return otherwise;
}

// Feet, say, may follow from nothing but the number of the system, which PROJ's database then has to explain.
static bool look_up_unit(GTIF *keys, System *system, Report *report)
{
    PJ_CONTEXT *context = GTIFGetPROJContext(keys, true, NULL);
    if (!context)
        return FAIL(report, BOLO_ERROR_MEMORY, "out of memory in PROJ");
    proj_log_level(context, PJ_LOG_NONE);
    GTIFDefn definition;
    if (GTIFGetDefn(keys, &definition))
        system->unit = system->surface == ON_ELLIPSOID ? definition.UOMAngleInDegrees : definition.UOMLengthInMeters;
    return true;
}

static bool interpret_keys(GTIF *keys, System *system, Report *report)
{
    unsigned projection = key_or(keys, ProjectedCSTypeGeoKey, 0);
    bool has_only_datum = !projection && key_or(keys, GeographicTypeGeoKey, 0);
    if (key_or(keys, GTModelTypeGeoKey, has_only_datum ? ModelTypeGeographic : 0) == ModelTypeGeographic)
        system->surface = ON_ELLIPSOID;
    else if (projection == WEB_MERCATOR)
        system->surface = ON_WEB_MERCATOR;
    if (key_or(keys, GTRasterTypeGeoKey, RasterPixelIsArea) == RasterPixelIsPoint)
        system->first_sample = 0;
    bool has_usual_unit = system->surface == ON_ELLIPSOID
                              ? key_or(keys, GeogAngularUnitsGeoKey, Angular_Degree) == Angular_Degree
                              : key_or(keys, ProjLinearUnitsGeoKey, 0) == Linear_Meter;
    return has_usual_unit || look_up_unit(keys, system, report);
}

static void pass_tag(TIFF *tiff, ST_TIFF *tags, uint32_t number, TIFFDataType type, int simple_type)
{
    Tag tag = read_tag(tiff, number, type);
    if (tag.count)
        ST_SetKey(tags, (int)number, (int)tag.count, simple_type, tag.values);
}

// Without keys, metres on a plane.
static bool read_system(TIFF *tiff, System *system, Report *report)
{
    *system = (System){ON_PLANE, 1, 0.5};
    Tag directory = read_tag(tiff, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT);
    if (!directory.count)
        return true;
    // libgeotiff trusts the number of keys that the directory's first entry gives.
    if (directory.count < KEY_SHORTS || ((const uint16_t *)directory.values)[3] >= directory.count / KEY_SHORTS)
        return FAIL(report, BOLO_ERROR_INPUT, "its list of GeoTIFF keys is cut short");

    ST_TIFF *tags = ST_Create();
    pass_tag(tiff, tags, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, STT_SHORT);
    pass_tag(tiff, tags, TIFFTAG_GEODOUBLEPARAMS, TIFF_DOUBLE, STT_DOUBLE);
    pass_tag(tiff, tags, TIFFTAG_GEOASCIIPARAMS, TIFF_ASCII, STT_ASCII);
    TIFFMethod methods;
    GTIFSetSimpleTagsMethods(&methods);
    GTIF *keys = GTIFNewWithMethodsEx(tags, &methods, ignore_message, NULL);
    bool ok =
        keys ? interpret_keys(keys, system, report) : FAIL(report, BOLO_ERROR_INPUT, "its GeoTIFF keys are damaged");
    GTIFFree(keys);
    ST_Destroy(tags);
    return ok;
}

// ---- The grid -------------------------------------------------------------------------------------------------------

// Raster point (i, j) is at origin + (i, j) * step, in the system's units.
typedef struct RasterMapping {
    bool is_known, is_turned;
    double origin[2], step[2];
} RasterMapping;

static RasterMapping read_mapping(TIFF *tiff)
{
    Tag scale = read_tag(tiff, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE);
    if (scale.count >= 2) {
        static const double AT_ORIGIN[6] = {0};
        Tag tie_points = read_tag(tiff, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE);
        const double *cell = scale.values, *tie = tie_points.count >= 6 ? tie_points.values : AT_ORIGIN;
        return (RasterMapping){
            true, false, {tie[3] - tie[0] * cell[0], tie[4] + tie[1] * cell[1]}, {cell[0], -cell[1]}};
    }
    Tag matrix = read_tag(tiff, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE);
    if (matrix.count != 16)
        return (RasterMapping){0};
    const double *m = matrix.values;
    bool is_turned = fabs(m[1]) + fabs(m[4]) > 1e-9 * (fabs(m[0]) + fabs(m[5]));
    return (RasterMapping){true, is_turned, {m[3], m[7]}, {m[0], m[5]}};
}

// From radians of longitude and latitude to metres, by the ellipsoid's two radii of curvature.
static void measure_arcs(double size[2], double sine, double cosine)
{
    double w_squared = 1 - ECCENTRICITY_SQUARED * sine * sine, prime_vertical = EARTH_RADIUS / sqrt(w_squared);
    size[0] *= prime_vertical * cosine;
    size[1] *= prime_vertical * (1 - ECCENTRICITY_SQUARED) / w_squared;
}

// Makes the grid's size true at its centre.
static bool convert_to_metres(GeoGrid *grid, Surface surface, Report *report)
{
    double *size = grid->size, middle = grid->south_west[1] + size[1] / 2;
    if (surface == ON_ELLIPSOID) {
        if (!(fabs(middle) < 90))
            return FAIL(report, BOLO_ERROR_INPUT, "its coordinates are said to be degrees, but its latitude is %s",
                        text_from_number(middle).text);
        size[0] *= PI / 180;
        size[1] *= PI / 180;
        measure_arcs(size, sin_degrees(middle), cos_degrees(middle));
    } else if (surface == ON_WEB_MERCATOR) {
        double e = portable_exp(middle / EARTH_RADIUS), cosine = 2 / (e + 1 / e);
        size[0] /= EARTH_RADIUS;
        size[1] *= cosine / EARTH_RADIUS;
        measure_arcs(size, (e - 1 / e) / (e + 1 / e), cosine);
    }
    return true;
}

bool geotiff_read_grid(TIFF *tiff, int columns, int rows, GeoGrid *grid, Report *report)
{
    *grid = (GeoGrid){0};
    RasterMapping mapping = read_mapping(tiff);
    if (!mapping.is_known)
        return true;
    if (mapping.is_turned)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "its grid is turned from north; gdalwarp makes one that is not");
    System system;
    if (!read_system(tiff, &system, report))
        return false;

    for (int axis = 0; axis < 2; axis++) {
        double first = mapping.origin[axis] + system.first_sample * mapping.step[axis];
        double span = ((axis ? rows : columns) - 1) * mapping.step[axis];
        grid->size[axis] = fabs(span) * system.unit;
        grid->south_west[axis] = (first + min_double(span, 0)) * system.unit;
        if (!value_check_range(grid->south_west[axis], LENGTH_RANGE, report))
            return FAIL_AT(report, "its coordinates: ");
    }
    grid->is_projected = system.surface == ON_PLANE;
    grid->is_east_first = mapping.step[0] < 0;
    grid->is_south_first = mapping.step[1] > 0;
    if (!convert_to_metres(grid, system.surface, report))
        return false;
    return (grid->size[0] > 0 && grid->size[1] > 0 && grid->size[0] + grid->size[1] < MAX_LENGTH) ||
           FAIL(report, BOLO_ERROR_INPUT, "its tags give it a size of %s by %s m", text_from_number(grid->size[0]).text,
                text_from_number(grid->size[1]).text);
}
