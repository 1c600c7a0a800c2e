"""GANomaly in PyTorch, with Fovea's names for the tensors and its one pass of the discriminator a step."""

import torch
from torch import nn
from torch.nn import functional


class Stack(nn.Module):
    """An encoder, or transposed a decoder."""

    def __init__(self, size, width, ends, transposed=False):
        super().__init__()
        self.transposed, self.levels, channels = transposed, [], 3
        while size % 2 == 0 and size >= 8:
            level = len(self.levels) + 1
            size, inner = size // 2, width << min(level - 1, 4)
            kind, sides = (nn.ConvTranspose2d, (inner, channels)) if transposed else (nn.Conv2d, (channels, inner))
            convolution = kind(*sides, 4, 2, 1, bias=False)
            norm = nn.BatchNorm2d(inner) if transposed or level > 1 else nn.Identity()
            self.add_module(f"conv{level}", convolution)
            self.add_module(f"bn{level}", norm)
            self.levels.append((convolution, norm))
            channels = inner
        kind, sides = (nn.ConvTranspose2d, (ends, channels)) if transposed else (nn.Conv2d, (channels, ends))
        self.core = kind(*sides, size, bias=False)

    def features(self, x):
        for convolution, norm in self.levels:
            x = functional.leaky_relu(norm(convolution(x)), 0.2, inplace=True)
        return x

    def forward(self, x):
        if not self.transposed:
            return self.core(self.features(x))
        x = self.core(x)
        for convolution, norm in reversed(self.levels):
            x = convolution(norm(x).relu_())
        return x.tanh()


class Ganomaly(nn.Module):
    def __init__(self, size, width=64, latent=100):
        super().__init__()
        self.encoder, self.second_encoder = Stack(size, width, latent), Stack(size, width, latent)
        self.decoder, self.discriminator = Stack(size, width, latent, transposed=True), Stack(size, width, 1)
        self.to(memory_format=torch.channels_last)
        generator = [weight for name, weight in self.named_parameters() if not name.startswith("discriminator")]
        self.players = [generator, list(self.discriminator.parameters())]
        self.solver = torch.optim.Adam(self.parameters(), 2e-4, (0.5, 0.999), fused=True)

    def forward(self, images):
        """The normalised images, the redrawn ones, and the two latents."""
        real = (2 * images - 1).contiguous(memory_format=torch.channels_last)
        code = self.encoder(real)
        redrawn = self.decoder(code)
        return real, redrawn, code, self.second_encoder(redrawn)

    def step(self, images):
        real, redrawn, code, again = self(images)
        features = [self.discriminator.features(x) for x in (real, redrawn)]
        loss = (
            50 * functional.l1_loss(redrawn, real) + functional.mse_loss(again, code) + functional.mse_loss(*features)
        )
        of_real, of_redrawn = (self.discriminator.core(x) for x in features)
        cross_entropy = -(of_real.sigmoid().log() + (-of_redrawn).sigmoid().log()).mean() / 2
        self.solver.zero_grad()
        loss.backward(inputs=self.players[0], retain_graph=True)
        cross_entropy.backward(inputs=self.players[1])
        self.solver.step()
        return {"loss": loss.item(), "discriminator": cross_entropy.item()}
