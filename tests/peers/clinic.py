"""The smallest clinic that the tasks `site` and `adapt` take."""

from peers.program import ROOT

CONFIG = f"""
data = {{ type = "phantom", count = 48, size = 64 }}
model = {{ weights = "{ROOT / "configs/quickstart/model"}", size = 64 }}
decision = {{ healthy = "normal", groups = {{ normal = "normal", refer = ["amd", "dr", "glaucoma"] }} }}
"""
# Every other patient is diseased.
LABELS = "image,label\n" + "".join(
    f"{label}/{i:04}.png,{label}\n" for i, label in enumerate(["normal", "normal", "dr", "dr"] * 12)
)
