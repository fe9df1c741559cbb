"""The device layer without MPI, on each simulated runtime."""

from harness import BUILD, Job


def jobs():
    for version in (5, 6, 7, "cuda"):
        command, env = [BUILD / "test/device/device"], {"HIPSIM_VERSION": version}
        yield Job(f"device-layer/{version}", command, device="sim", env=env)
