"""How networks learn: rollouts, losses and gradient steps."""
