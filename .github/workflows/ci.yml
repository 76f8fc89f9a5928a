name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: .ci/run -Dexhaustive
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-logs
          path: |
            **/target/surefire-reports/
            **/target/flink-verify-reports/
            src/it/target/**/build.log

  release:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: .ci/release

  # The projects in src/it send Unix signals, so here the examples try the plugin.
  other-systems:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: mvn -B -ntp install -Dinvoker.skip -Ddemo
      - run: mvn -B -ntp -f examples verify -pl datastream,kafka,sql,spark
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-logs-${{ matrix.os }}
          path: |
            **/target/surefire-reports/
            **/target/flink-verify-reports/

  # The first job runs the modules' own tests on Flink 1.20 and 2.3.
  each-flink:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        flink: [1.18.1, 1.19.3, 1.20.5, 2.0.2, 2.1.3, 2.2.1, 2.3.0]
    env:
      FLINK_VERSION: ${{ matrix.flink }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: mvn -B -ntp install -DskipTests -pl src/it -am
      - run: mvn -B -ntp verify -pl src/it -Dinvoker.test=each-flink
