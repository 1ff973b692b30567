name: Install EdgeStudio
description: Installs the system's libraries, and the checkout with the pinned versions of its dependencies.

inputs:
  python:
    description: The version of Python.
    required: true
  group:
    description: A dependency group of pyproject.toml.
    required: true

runs:
  using: composite
  steps:
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install -y --no-install-recommends libgomp1 libgl1 libegl1 libdbus-1-3 libfontconfig1 \
          fonts-dejavu-core fonts-wqy-microhei poppler-utils libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 \
          libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0
    - if: runner.os == 'macOS'
      shell: bash
      run: brew install libomp
    - uses: astral-sh/setup-uv@v7
      with:
        python-version: ${{ inputs.python }}
        activate-environment: true
    - shell: bash
      run: uv pip install -c packaging/constraints.txt -e . --group ${{ inputs.group }}
