"""What `lab.machine` gives: one interface, over our own simulators or over a monitor in another process."""

from .base import UNWRITTEN, Machine
from .monitored import MonitoredMachine
from .simulated import AvrMachine, CortexM0Machine, SimulatedMachine

__all__ = ["UNWRITTEN", "AvrMachine", "CortexM0Machine", "Machine", "MonitoredMachine", "SimulatedMachine"]
