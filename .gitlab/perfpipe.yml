# Jobs for GitLab to extend. perfpipe-gating(7) shows how, and lists the variables.

.perfpipe:
  image: debian:stable
  variables:
    PERFPIPE_ARGUMENTS: ''
  before_script:
    - |
      for tool in curl git jq make zstd; do
        command -v "$tool" >/dev/null ||
          { apt-get update -qq && apt-get install -qq ca-certificates curl git jq make zstd; }
      done
      prefix=$(mktemp -d)
      if [ -n "${PERFPIPE_ARCHIVE:-}" ]; then
        curl --fail --silent --show-error --location --output "$prefix/archive" --url "$PERFPIPE_ARCHIVE"
        echo "${PERFPIPE_SHA256:?}  $prefix/archive" | sha256sum --check --quiet
        tar --extract --zstd --file "$prefix/archive" --directory "$prefix" --strip-components 1
      else
        git init --quiet "$prefix/source"
        git -C "$prefix/source" fetch --quiet --depth 1 -- "${PERFPIPE_REPOSITORY:?}" "${PERFPIPE_COMMIT:?}"
        git -C "$prefix/source" checkout --quiet "$PERFPIPE_COMMIT" --
        make --silent --jobs "$(nproc)" --directory "$prefix/source" PREFIX="$prefix" deps install
      fi
      PATH=$prefix/bin:$PATH
      run_perfpipe() {
        status=0
        printf '%s\n' "$PERFPIPE_ARGUMENTS" | sed '/^$/d' | tr '\n' '\0' |
          xargs -0 env -u PERFPIPE_TOKEN perfpipe "$@" --out perfpipe-report || status=1
        mkdir -p perfpipe-report
        [ -s perfpipe-report/comment.md ] ||
          echo '### ❌ perfpipe judged nothing; see the log of the job' >perfpipe-report/comment.md
      }
  artifacts:
    when: always
    paths: [perfpipe-report]
    reports: {junit: perfpipe-report/junit.xml}

.perfpipe-compare:
  extends: .perfpipe
  rules: [{if: '$CI_PIPELINE_SOURCE == "merge_request_event"'}]
  script:
    - run_perfpipe compare
    - '"$prefix/share/perfpipe/post-comment" perfpipe-report/comment.md "$CI_JOB_NAME_SLUG"'
    - test "$status" = 0

.perfpipe-track:
  extends: .perfpipe
  rules: [{if: '$CI_PIPELINE_SOURCE == "schedule"'}]
  script:
    - run_perfpipe track --push
    - test "$status" = 0

# Extend it as the job `pages`. It is a job of its own, as GitLab publishes nothing from a red one.
.perfpipe-pages:
  image: debian:stable
  stage: deploy
  rules: [{if: '$CI_PIPELINE_SOURCE == "schedule"', when: always}]
  script:
    - install -D perfpipe-report/report.html public/index.html
  artifacts: {paths: [public]}
