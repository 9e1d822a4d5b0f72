CC = arm-none-eabi-gcc
CFLAGS = -Os -Wall -mcpu=cortex-m0plus -Isrc -Ihal -Iboot -Iboards/r3

sensor.elf: $(wildcard src/*.c hal/*.c boot/*.c drivers/*/*.c boards/r3/*.c)
	$(CC) $(CFLAGS) -T boards/r3/memory.ld $^ -o $@
