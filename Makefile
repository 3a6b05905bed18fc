# Each target does all its own set-up. System packages are installed with apt, as root or by sudo.
PYTHON ?= python3
ROS = kilted
# The file in wheel/ that changes the versions in pyproject.toml, if any.
PINS = $(filter-out kilted,$(ROS))
VENV ?= .venv$(addprefix -,$(PINS))
PIP := $(VENV)/bin/pip install --quiet

DEMO_PACKAGES := build-essential cmake ninja-build python3-dev python3-venv espeak-ng
LIVE_PACKAGES := libportaudio2
TEST_PACKAGES := chromium fonts-dejavu-core iproute2 libasound2-plugins pulseaudio pulseaudio-utils
# To run the synthesiser's Arm build on a PC.
TEST_PACKAGES += $(if $(filter x86_64,$(shell uname -m)),g++-aarch64-linux-gnu qemu-user)
TORCH := torch==2.13.0

ifeq ($(PINS),)
PROJECT := .
EXTRAS := $(TORCH) 'elija[dev]'
else ifeq ($(PINS),lowest)
PROJECT := $(VENV)/project
EXTRAS := $(TORCH) 'elija[dev]'
else ifeq ($(PINS),jazzy)
PROJECT := $(VENV)/project
EXTRAS := hypothesis pytest
TESTS := src/elija_ros tests/test_graph_*.py
else
$(error ROS is '$(ROS)'; expected kilted or jazzy)
endif

# What the build compiles. Python files are used where they lie.
COMPILED := $(shell find wheel src/elija_msgs src/*/cpp src/*/cmake src/*/include -type f)

define install_packages
@missing=$$(for package in $(1); do \
  dpkg-query -Wf '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
if ! command -v apt-get >/dev/null; then echo "There is no apt here; see that you have: $(1)" >&2; \
elif [ -n "$$missing" ]; then echo "Installing" $$missing >&2; \
  root=$$([ "$$(id -u)" = 0 ] || echo sudo); $$root apt-get update -qq && \
  $$root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends $$missing >/dev/null; \
fi
endef

.NOTPARALLEL:
.PHONY: help setup demo test test-lowest installs sanitize lint requirements demo-packages live-packages test-packages

help:
	@echo "make demo    learn a few words, and say where the report is"
	@echo "make setup   install $(VENV)/bin/elija with every extra"
	@echo "make setup ROS=jazzy  install .venv-jazzy/bin/elija on ROS 2 Jazzy, with no extra"
	@echo "make test    run the tests, and then the graph's on Jazzy"
	@echo "make test-lowest  run them with every dependency at its lowest version"
	@echo "make sanitize  test the C++ under ASan and UBSan"
	@echo "make installs  try each way of installing, in fresh venvs"
	@echo "make lint    run ruff, mypy and import-linter"

setup: $(VENV)/.dev

demo: $(VENV)/.built
	$(VENV)/bin/elija learn --preset quick --out runs/demo \
	  $$($(VENV)/bin/python -c 'import rclpy' 2>/dev/null || echo --in-process)

test: $(VENV)/.dev | test-packages
	$(VENV)/bin/pytest $(TESTS)
ifeq ($(PINS)$(shell uname -sm),Linux x86_64)
	$(MAKE) test ROS=jazzy VENV=$(VENV)-jazzy
endif

test-lowest:
	$(MAKE) test PINS=lowest

installs: | demo-packages
	PYTHON=$(PYTHON) wheel/try_installs.sh

# A build of its own, at each vector width. With -S, Python does not find the editable install.
SANITIZED := $(CURDIR)/build/sanitized
SANITIZERS := -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
sanitize: $(VENV)/.dev
	$(PIP) --no-deps --upgrade --target $(SANITIZED) . -C install.strip=false \
	  -C cmake.define.ELIJA_ROS=OFF -C 'cmake.define.CMAKE_CXX_FLAGS=$(SANITIZERS)'
	for lanes in 4 8 16; do \
	  PYTHONPATH=$(SANITIZED):$$(echo $(abspath $(VENV))/lib/python3*/site-packages) \
	  LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
	  ASAN_OPTIONS=detect_leaks=0 ELIJA_MAX_LANES=$$lanes \
	  $(VENV)/bin/python -S -m pytest --capture=sys -k 'not test_arm and not vector_width' \
	    src/elija_synth src/elija_perception tests/test_speech_sounds.py || exit; \
	done

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# What pip must add to a robot's own ROS 2.
requirements:
	@$(PYTHON) -c 'import tomllib; needs = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]; \
	  print("pybind11>=2.12", *(each for each in needs if not each.startswith("ros-")), sep="\n")'

demo-packages:
	$(call install_packages,$(DEMO_PACKAGES))

live-packages:
	$(call install_packages,$(LIVE_PACKAGES))

test-packages:
	$(call install_packages,$(TEST_PACKAGES))

# The same sources under other pins, so that pip holds both the build and the venv to them.
$(VENV)/project/pyproject.toml: pyproject.toml wheel/$(PINS).sed
	@mkdir -p $(@D) && cp README.md LICENSE $(@D)
	@for folder in config launch src wheel; do ln -sfn "$(CURDIR)/$$folder" $(@D)/$$folder; done
	@sed -f wheel/$(PINS).sed $< >$@

$(VENV)/.built: $(PROJECT)/pyproject.toml $(COMPILED) | demo-packages
	@echo "Building Elija in $(VENV). This takes a few minutes." >&2
	@$(PYTHON) -m venv $(VENV)
	$(PIP) --editable $(PROJECT)
	@touch $@

# Elija is installed by now, so pip adds only what the extra needs.
$(VENV)/.dev: $(VENV)/.built | live-packages
	$(PIP) $(EXTRAS)
	@touch $@
