/* Stands in for Adafruit's library, over the real Wire. It is a frosty, damp day. */
#include <Wire.h>

class Adafruit_BME280
{
  public:
    enum sensor_mode { MODE_NORMAL, MODE_FORCED };
    enum sensor_sampling { SAMPLING_NONE, SAMPLING_X1 };

    bool begin(uint8_t)
    {
        Wire.begin();
        return true;
    }

    void setSampling(sensor_mode, sensor_sampling, sensor_sampling, sensor_sampling)
    {
    }

    void takeForcedMeasurement()
    {
        measured_[0] = true;
    }

    float readTemperature()
    {
        return measured_[0] ? -4.5 : 0;
    }

    float readHumidity()
    {
        return measured_[0] ? 81.5 : 0;
    }

  private:
    volatile bool measured_[116]; /* the rest stands for the real libraries' RAM, heap included */
};
