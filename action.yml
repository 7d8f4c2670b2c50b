name: Gradus
description: >-
  Gates pull requests on the speed of a Google Benchmark program, and keeps its history on a branch.
branding:
  icon: trending-down
  color: blue

inputs:
  build:
    description: The shell command that builds the benchmark program, run at the top of a checkout.
    required: true
  program:
    description: The path of the program that it builds.
    required: true
  arguments:
    description: Arguments for the program, separated by spaces.
  filter:
    description: Only the benchmarks whose names contain this text, or match it as a regular expression.
  threshold:
    description: The smallest slowdown, in percent, that fails a pull request. 2 if not given.
  tolerance:
    description: To pass, every benchmark must be shown to be under this, in percent. 10 if not given.
  budget:
    description: The most seconds of measuring. If not given, it follows from the suite.
  strict:
    description: If true, an inconclusive or a removed benchmark fails a pull request too.
  shard:
    description: I/N, to measure one part of the suite in each job of a matrix.
  label:
    description: Keeps this job's history apart from that of other jobs, such as another compiler's.
  baseline:
    description: The tag or commit that the history is measured against. If not given, the first recorded.
  branch:
    description: The branch that holds the history.
    default: gradus-history
  main-branch:
    description: The branch whose commits are recorded.
    default: ${{ github.event.repository.default_branch }}

outputs:
  report:
    description: The path of the HTML report.
    value: ${{ steps.measure.outputs.report }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/scripts/ci/source-key")" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/gradus-bin
        key: gradus-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - name: Install gradus
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/install" "$RUNNER_TEMP/gradus-bin"'
    - id: measure
      name: Measure
      shell: bash
      env:
        GRADUS: ${{ runner.temp }}/gradus-bin/gradus
        GRADUS_BUILD: ${{ inputs.build }}
        GRADUS_PROGRAM: ${{ inputs.program }}
        GRADUS_ARGUMENTS: ${{ inputs.arguments }}
        GRADUS_FILTER: ${{ inputs.filter }}
        GRADUS_THRESHOLD: ${{ inputs.threshold }}
        GRADUS_TOLERANCE: ${{ inputs.tolerance }}
        GRADUS_BUDGET: ${{ inputs.budget }}
        GRADUS_STRICT: ${{ inputs.strict }}
        GRADUS_SHARD: ${{ inputs.shard }}
        GRADUS_LABEL: ${{ inputs.label }}
        GRADUS_BASELINE: ${{ inputs.baseline }}
        GRADUS_BRANCH: ${{ inputs.branch }}
        GRADUS_MAIN_BRANCH: ${{ inputs.main-branch }}
      run: '"$GITHUB_ACTION_PATH/scripts/ci/github"'
    - if: ${{ !cancelled() && steps.measure.outputs.folder }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.measure.outputs.artifact }}
        path: ${{ steps.measure.outputs.folder }}
        if-no-files-found: ignore
