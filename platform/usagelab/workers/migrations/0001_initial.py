import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Device",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("worker", models.TextField()),
                ("name", models.TextField()),
                ("gpu", models.TextField(blank=True)),
                ("queues", models.JSONField()),
                ("version", models.TextField()),
                ("trouble", models.TextField(blank=True)),
                ("stopped", models.BooleanField(default=False)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["worker", "name"],
            },
        ),
        migrations.CreateModel(
            name="StorageMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
            ],
        ),
    ]
