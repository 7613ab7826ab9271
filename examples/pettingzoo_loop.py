"""A whole game of Plague Doctor through PettingZoo: scripted survivors, and a random doctor."""

import pettingzoo

import playfield

env = pettingzoo.make("parallel", "playfield/PlagueDoctor-v0")
observations, infos = env.reset(seed=1)
doctor, *_ = (seat for seat in env.agents if seat.startswith("doctor"))
bots = {seat: playfield.make_agent("scripted", env, seat) for seat in env.agents if seat != doctor}
env.action_space(doctor).seed(1)

while env.agents:
    actions = {seat: bot(observations[seat]) for seat, bot in bots.items()}
    actions[doctor] = env.action_space(doctor).sample(infos[doctor]["action_mask"])
    observations, rewards, terminations, truncations, infos = env.step(actions)

for seat, info in infos.items():
    print(seat, "score", round(info["score"], 3))
