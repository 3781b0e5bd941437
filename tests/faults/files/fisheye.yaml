resolution: [24, 20]
intrinsics: [6, 6, 11.5, 9.5]
distortion_model: equidistant
distortion_coeffs: [-0.01, 0, 0, 0]
