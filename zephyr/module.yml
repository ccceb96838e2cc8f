name: wattle
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
