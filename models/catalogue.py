"""The models that Shortlist offers by name."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class ModelCard:
    id: str
    subject: str
    knows: str
    licence: str
    megabytes: int
    warning: str = ""


PLANTS = ModelCard(
    id="timm/convnext_large_mlp.laion2b_ft_augreg_inat21",
    subject="Plants",
    knows="10,000 species of plants, animals and fungi, from iNaturalist 2021.",
    licence="CC BY-NC 4.0 (not for commercial use)",
    megabytes=860,
)
EUROPEAN_PLANTS = ModelCard(
    id="PlantNet/mobilenetv4-conv-s-plantclef2024",
    subject="Plants of south-western Europe",
    knows="7,806 species of south-western Europe, from Pl@ntNet.",
    licence="Apache 2.0",
    megabytes=50,
)
OBJECTS = ModelCard(
    id="timm/resnet18.a1_in1k",
    subject="Everyday objects",
    knows="1,000 kinds of objects and animals, from ImageNet.",
    licence="Apache 2.0",
    megabytes=47,
    warning=(
        "This model knows almost no plants. It will still give a flower a name, and can sound "
        "very sure of it."
    ),
)
CARDS = {card.id: card for card in (EUROPEAN_PLANTS, PLANTS, OBJECTS)}
"""Those that name a photo as they are."""

BACKBONE = ModelCard(
    id="facebook/dinov2-base",
    subject="Train on my photos",
    knows="only the species in your photos, as you photograph them.",
    licence="Apache 2.0",
    megabytes=346,
)
QUICKER_BACKBONE = replace(BACKBONE, id="facebook/dinov2-small", megabytes=88)
BIOCLIP = ModelCard(
    id="imageomics/bioclip",
    subject="My checklist, no photos",
    knows="the species on your list, by name, if BioCLIP met them in training.",
    licence="MIT",
    megabytes=600,
)
BACKBONES = (BACKBONE.id, QUICKER_BACKBONE.id, BIOCLIP.id)
"""Those that name no photo by themselves."""
