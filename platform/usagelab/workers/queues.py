"""Which device takes which run, and so why a run is waiting."""

from collections.abc import Collection

from django.db.models import QuerySet

from usagelab.runs.kinds import KINDS
from usagelab.runs.models import Run, State
from usagelab.workers.models import REBOOT, Device


def runs_waiting(queues: Collection[str]) -> QuerySet[Run]:
    """In the order in which they are taken."""
    kinds = [name for name, kind in KINDS.items() if kind.queue in queues]
    return Run.objects.filter(state=State.QUEUED, for_workers=True, kind__in=kinds).order_by("id")


def queues_open(device: Device) -> list[str]:
    """A processor leaves the gpu queue to the lab's GPUs: it would take days over their hours."""
    spared = not device.gpu and "gpu" in device.queues and Device.objects.recent_gpus().exists()
    return [queue for queue in device.queues if not (spared and queue == "gpu")]


def why_waiting(run: Run) -> str:
    """Empty unless the run is queued."""
    if run.state != State.QUEUED:
        return ""
    if not run.for_workers:
        return "The command that made this run is about to start it."
    queue = KINDS[run.kind].queue
    listening = [device for device in Device.objects.answering() if queue in device.queues]
    serving = [device for device in listening if queue in queues_open(device)]
    if listening and not serving:
        return (
            f"Waiting for {Device.objects.recent_gpus().first()}, which is not answering. After "
            f"{REBOOT.seconds // 60} minutes without a GPU, a processor takes the run."
        )
    if not serving:
        return f"No worker is serving the {queue} queue. Start one with: usagelab worker --queues {queue}"
    able = [device.pk for device in serving if not device.trouble]
    if not able:
        return " ".join(f"{device} takes no runs. {device.trouble}" for device in serving)
    free = len(able) - Run.objects.filter(state=State.RUNNING, device__in=able).count()
    ahead = runs_waiting([queue]).filter(pk__lt=run.pk).count()
    if ahead < free:
        return "A worker is free, and will take this run within seconds."
    return f"Every device for the {queue} queue is busy. Runs ahead of this one: {ahead}."
