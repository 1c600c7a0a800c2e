"""ResNet-50 and ViT-B as live modules on a GPU, and their verdicts beside the CPU's.

It needs a PyTorch with CUDA, so install the wheel beside one and run `PYTHONPATH=tests python -m benchmarks.gpu`.
Both networks first learn referable retinopathy from IDRiD's training part, from random weights.
"""

import time

import fovea
import numpy as np
import timm
import torch
from benchmarks.live import timed_run
from peers.program import real, rows
from PIL import Image
from torchvision.transforms import v2

NETWORKS = {"resnet50": 1e-3, "vit_base_patch16_224": 1e-4}  # and their learning rates
DEVICE, STEPS, BATCH, ON_CPU, QUERIES = "cuda", 400, 64, 16, 3000


def training_set(folder):
    table = rows(folder / "train.csv")
    files = [next(folder.glob(f"train/{row['Image name']}.*")) for row in table]
    pixels = np.stack([np.asarray(Image.open(file).resize((224, 224), Image.BILINEAR)) for file in files])
    referable = torch.tensor([int(row["Retinopathy grade"]) >= 2 for row in table])
    return torch.from_numpy(pixels).to(DEVICE).permute(0, 3, 1, 2) / 255, referable.to(DEVICE).long()


def trained(name, images, labels):
    torch.manual_seed(0)
    net = timm.create_model(name, num_classes=2).to(DEVICE)
    solver = torch.optim.AdamW(net.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(solver, NETWORKS[name], STEPS)
    augment = v2.Compose([v2.RandomHorizontalFlip(), v2.RandomAffine(10, (0.05, 0.05), (0.9, 1.1))])
    for _ in range(STEPS):
        chosen = torch.randint(len(images), (BATCH,))
        with torch.autocast(DEVICE, torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(net(4 * augment(images[chosen]) - 2), labels[chosen])
        solver.zero_grad()
        loss.backward()
        solver.step()
        schedule.step()
    return net.eval()


def measure(name, net, folder):
    model = fovea.Model(net, classes=["clear", "refer"], size=224, mean=0.5, std=0.25, fit="stretch")

    def search(title, overrides):
        run, seconds = timed_run(model, {"path": folder}, ["geometric"], overrides)
        searched, queries = (run.images.verdict != "wrong").sum(), run.summary["forward_passes"]
        print(
            f"{name}, {title}: {run.images.verdict.value_counts().to_dict()}, {queries} queries in {seconds:.1f} s; "
            f"{seconds / searched:.3f} s a search, {queries / seconds:.0f} queries a second",
            flush=True,
        )
        return run.images.set_index("image")

    few = {"data.sample": ON_CPU, "optimizer.max_queries": 300}  # as much as a CPU does in a minute or two
    on_gpu = search("the few that the CPU repeats", few)
    search("defaults", {})
    search("batches of 64", {"task.batch_size": 64})
    budget = {"optimizer": {"type": "direct-lsr", "max_queries": QUERIES}, "task.stop": "budget", "data.sample": 8}
    search(f"{QUERIES} queries each", budget | {"task.batch_size": 64})
    net.cpu()
    on_cpu = search(f"{torch.get_num_threads()} CPU threads", few)
    both = on_cpu.join(on_gpu, rsuffix="_gpu")
    gap = (both.clean_margin - both.clean_margin_gpu).abs().max()
    same = both.verdict == both.verdict_gpu
    print(f"{name}: {same.sum()} of {len(both)} verdicts are the CPU's; clean margins differ by {gap:.1e}")
    for image, row in both[~same].iterrows():
        print(f"  {image}: {row.verdict} at {row.worst_margin}; on the GPU {row.verdict_gpu} at {row.worst_margin_gpu}")


def main():
    training, test = real("data/idrid-grading"), real("data/idrid-224")
    if not (training and test and torch.get_device_module(DEVICE).is_available()):
        print("skipped: it needs CUDA, and data/idrid-grading and data/idrid-224 in FOVEA_DATA")
        return
    examples = training_set(training)
    for name in NETWORKS:
        start = time.perf_counter()
        net = trained(name, *examples)
        print(f"{name}: trained in {time.perf_counter() - start:.0f} s", flush=True)
        measure(name, net, test)


if __name__ == "__main__":
    main()
