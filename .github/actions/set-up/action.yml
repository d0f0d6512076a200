name: set-up
description: Go, Node, make, and what make may not install because the runner is not root.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26.x"
    - uses: actions/setup-node@v5
      with:
        node-version: 20
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install --yes xvfb libgtk-3-0t64 libasound2t64 libnss3 libgbm1 fonts-dejavu-core osslsigncode wixl
        # Chromium's sandbox needs user namespaces, which Ubuntu 24.04 restricts.
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - if: runner.os == 'macOS'
      shell: bash
      run: brew install osslsigncode msitools
    - if: runner.os == 'Windows'
      shell: bash
      run: choco install make --yes --no-progress
