namespace SpriteSpec;

/// <summary>Counts how often the passes of an effect are applied.</summary>
sealed class ApplyCounter
{
    public int Applies { get; private set; }

    /// <summary>When OnApply picks another technique, MonoGame drops that pass and applies the new one's.</summary>
    public void Count(Effect effect, Action onApply)
    {
        var technique = effect.CurrentTechnique;
        onApply();
        if (effect.CurrentTechnique == technique)
            Applies++;
    }
}

interface ICounted
{
    ApplyCounter Counter { get; }
}

sealed class CountedBasicEffect(GraphicsDevice device) : BasicEffect(device), ICounted
{
    public ApplyCounter Counter { get; } = new();

    protected override void OnApply() => Counter.Count(this, base.OnApply);
}

sealed class CountedAlphaTestEffect(GraphicsDevice device) : AlphaTestEffect(device), ICounted
{
    public ApplyCounter Counter { get; } = new();

    protected override void OnApply() => Counter.Count(this, base.OnApply);
}

sealed class CountedDualTextureEffect(GraphicsDevice device) : DualTextureEffect(device), ICounted
{
    public ApplyCounter Counter { get; } = new();

    protected override void OnApply() => Counter.Count(this, base.OnApply);
}

/// <summary>One of the suite's own effects, with its parameters as properties, like a stock effect's.</summary>
sealed class NamedEffect : Effect, ICounted
{
    /// <summary>The parameter that only an effect with a vertex stage has.</summary>
    public const string Transform = "WorldViewProj";

    public NamedEffect(GraphicsDevice device, byte[] file) : base(device, file) { }

    NamedEffect(NamedEffect original) : base(original) =>
        (World, View, Projection) = (original.World, original.View, original.Projection);

    public ApplyCounter Counter { get; } = new();

    public Vector3 DiffuseColor { set => Parameters[nameof(DiffuseColor)].SetValue(value); }

    public float Alpha { set => Parameters[nameof(Alpha)].SetValue(value); }

    public Texture2D Texture { set => Parameters[nameof(Texture)].SetValue(value); }

    public Matrix World { get; set; } = Matrix.Identity;

    public Matrix View { get; set; } = Matrix.Identity;

    public Matrix Projection { get; set; } = Matrix.Identity;

    public override Effect Clone() => new NamedEffect(this);

    protected override void OnApply() =>
        Counter.Count(this, () => Parameters[Transform]?.SetValue(World * View * Projection));
}
