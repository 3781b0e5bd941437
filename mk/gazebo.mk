# The Python package's tests that need Gazebo's libraries or rosbags, which micromamba installs in these folders.
GAZEBO_ENVIRONMENT ?= $(BUILD)/gazebo-environment
GAZEBO_PACKAGES ?= gz-sim gz-transport-python gz-msgs-python gz-math-python sdformat-python
ROS_ENVIRONMENT ?= $(BUILD)/ros-environment

test-gazebo: TEST_TIMEOUT := 600
test-gazebo: TEST_PYTHON = tests/gazebo/isolated.sh python3
test-gazebo: $(BUILD)/libbolo.so $(BUILD)/bolo
	@mk/conda_environment.sh '$(GAZEBO_ENVIRONMENT)' $(GAZEBO_PACKAGES) numpy pillow pytest
	@CONDA_PREFIX='$(abspath $(GAZEBO_ENVIRONMENT))' $(PYTEST) tests/gazebo

test-ros: TEST_PYTHON = env PATH='$(abspath $(ROS_ENVIRONMENT))/bin':"$$PATH" python3
test-ros: $(BUILD)/libbolo.so $(BUILD)/bolo
	@mk/conda_environment.sh '$(ROS_ENVIRONMENT)' rosbags pytest
	@$(PYTEST) tests/ros

.PHONY: test-gazebo test-ros
