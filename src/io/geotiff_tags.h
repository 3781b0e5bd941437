// Where a TIFF's samples lie on the earth, from its GeoTIFF tags.
#pragma once

#include "base/report.h"

#include <tiffio.h>

// All zero for a plain TIFF. The first three members are a HeightMap's.
typedef struct GeoGrid {
    double size[2];
    bool is_projected;
    double south_west[2];
    bool is_east_first, is_south_first; // against the custom
} GeoGrid;

bool geotiff_read_grid(TIFF *tiff, int columns, int rows, GeoGrid *grid, Report *report);

// GDAL's mark for a sample without data, or NaN.
bool geotiff_read_nodata(TIFF *tiff, double *nodata, Report *report);
