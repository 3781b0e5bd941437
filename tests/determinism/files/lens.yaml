cam0:
  camera_model: pinhole
  intrinsics: [6, 6.5, 7.5, 5.5]
  distortion_model: equidistant
  distortion_coeffs: [-0.01, 0.002, 0, 0]
  resolution: [16, 12]
