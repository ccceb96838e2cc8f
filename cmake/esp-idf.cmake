# ESP-IDF first runs this as a script, to learn the requirements, where CONFIGURE_DEPENDS is an error.
file(GLOB_RECURSE sources ${COMPONENT_DIR}/src/*.c ${COMPONENT_DIR}/src/*.S)

# The requirements are public: boards/ offers the ESP32's store only to code that can see their headers.
idf_component_register(SRCS ${sources} INCLUDE_DIRS ${COMPONENT_DIR}/src
                       REQUIRES bootloader_support esp_partition nvs_flash)
