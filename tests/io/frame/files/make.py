"""Writes this folder's images with OpenEXR's own library, through OpenCV and exrmaketiled. Red is 10.25 y + x."""
import os
import subprocess

import cv2
import numpy

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
y, x = numpy.mgrid[:35, :5].astype(numpy.float32)
red = 10.25 * y + x
bgra = numpy.dstack([red - 200, red - 100, red, numpy.ones_like(red)])
HALF, FLOAT = 1, 2
RLE, ZIP, PIZ, PXR24 = 1, 3, 4, 5
for name, image, kind, compression in [("half_piz.exr", bgra, HALF, PIZ), ("float_zip.exr", bgra, FLOAT, ZIP),
                                       ("grey_rle.exr", red, FLOAT, RLE), ("lossy.exr", red, FLOAT, PXR24)]:
    cv2.imwrite(name, image, [cv2.IMWRITE_EXR_TYPE, kind, cv2.IMWRITE_EXR_COMPRESSION, compression])
subprocess.run(["exrmaketiled", "-m", "-t", "3", "16", "half_piz.exr", "half_tiles.exr"], check=True)
