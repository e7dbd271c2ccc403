"""An actor-critic on pixels with auxiliary rewards: UNREAL (Jaderberg et al., 2017)."""
