# Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
installation=$root/distribution/target/bobbin

# Builds the modules, without checks or tests, unless the file that they make is newer than their sources.
build_if_stale() {
  local product=$1 modules=$2 skipped=benchmarks
  [[ $modules == *benchmarks* ]] && skipped=.git
  if [[ ! -f $product || -n $(cd "$root" && find . \( -name target -o -name .git -o -name test -o -name $skipped \) -prune \
    -o \( -name pom.xml -o -path '*/src/*' \) -newer "$product" -print -quit) ]]; then
    echo "Building Bobbin..." >&2
    (cd "$root" && mvn --quiet --batch-mode -Dquick -Dmaven.test.skip --projects "$modules" --also-make package </dev/null >&2)
    [[ $product == "$installation"/* ]] || touch "$product"
  fi
}
