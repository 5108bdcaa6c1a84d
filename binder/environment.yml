name: vurf-nb
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  # The CUDA builds would add several GB to the image, which can then fail to launch.
  - pytorch=*=cpu*
  - torchvision=*=cpu*
