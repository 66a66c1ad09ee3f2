from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="device",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="for_workers",
            field=models.BooleanField(default=False),
        ),
    ]
