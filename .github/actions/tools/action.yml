name: Tools
description: Java 25 as the default, Java 17 beside it, and Maven 3.10.
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        # The last is the default.
        java-version: |
          17
          25
        cache: maven
    # The runner's own Maven may be older, and only fetches this one.
    - shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        mvn -B -ntp dependency:unpack -Dartifact=org.apache.maven:apache-maven:3.10.3:zip:bin -DoutputDirectory=.
        echo "$RUNNER_TEMP/apache-maven-3.10.3/bin" >> "$GITHUB_PATH"
